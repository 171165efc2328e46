// Bundles the page's HTML, CSS, script and libraries into one file: node bundle.js OUTPUT
// At run time, the program replaces the placeholder {{data}} with a sweep's data.

import { createHash } from "node:crypto";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { buildSync } from "esbuild";

/** @param {string} entryPoint */
function buildBundle(entryPoint) {
  const { outputFiles, metafile } = buildSync({
    entryPoints: [join(import.meta.dirname, entryPoint)],
    bundle: true,
    minify: true,
    format: "iife",
    target: "es2025",
    // Makes the output independent of any tsconfig.json above the build directory.
    tsconfigRaw: { compilerOptions: { alwaysStrict: true } },
    legalComments: "none",
    metafile: true,
    write: false,
  });
  return { text: outputFiles[0]?.text ?? "", inputs: Object.keys(metafile.inputs) };
}

/**
 * Returns the deduplicated licences of the packages that contain `inputs`, escaped as HTML.
 * @param {string[]} inputs
 */
function formatLicences(inputs) {
  const packagePaths = new Set(inputs.flatMap((input) => input.match(/.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? []));
  /** @type {Map<string, string[]>} */
  const packagesByLicence = new Map();
  for (const path of [...packagePaths].sort()) {
    const { name, version, license } = JSON.parse(readFileSync(join(path, "package.json"), "utf8"));
    const file = readdirSync(path).find((entry) => /^licen[cs]e/i.test(entry));
    const text = file ? readFileSync(join(path, file), "utf8").trim() : `Licence: ${license}`;
    packagesByLicence.set(text, [...(packagesByLicence.get(text) ?? []), `${name} ${version}`]);
  }
  const notices = [...packagesByLicence].map(([text, names]) => `${names.join(", ")}\n\n${text}`);
  return notices.join("\n\n\n").replaceAll("&", "&amp;").replaceAll("<", "&lt;");
}

/** @param {string} text */
function computePolicyHash(text) {
  return `'sha256-${createHash("sha256").update(text).digest("base64")}'`;
}

const script = buildBundle("main.ts");
const style = buildBundle("style.css");
/** @type {Record<string, string>} */
const substitutions = {
  policy: [
    "default-src 'none'",
    `script-src ${computePolicyHash(script.text)}`,
    `style-src ${computePolicyHash(style.text)}`,
    "base-uri 'none'",
    "form-action 'none'",
  ].join("; "),
  style: `<style>${style.text}</style>`,
  data: '<script type="application/json" id="data">{{data}}</script>',
  script: `<script>${script.text}</script>`,
  licences: formatLicences(script.inputs),
};
const template = readFileSync(join(import.meta.dirname, "index.html"), "utf8");
writeFileSync(
  process.argv[2] ?? "page.html",
  template.replace(/\{\{(\w+)\}\}/g, (placeholder, name) => substitutions[name] ?? placeholder),
);
