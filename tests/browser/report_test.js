// Tests the report of a full sweep. tests/e2e/test_report.py creates the page and the expected values.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import {
  downloadFile,
  downloadTable,
  findByTitle,
  launchBrowser,
  openReport,
  readMenus,
  selectOption,
  waitForSections,
  waitUntilRendered,
} from "./browser.js";

const fixture = JSON.parse(process.env.REPORT_TEST ?? "{}");
const browser = await launchBrowser(fixture.executablePath);
after(() => browser.close());
const { page, errors } = await openReport(browser, fixture.page);

const readTitles = async () => (await page.locator("h4").allTextContents()).join("\n");
const getFocusedId = () => page.evaluate(() => document.activeElement?.id);

/** @param {string} id */
async function assertIsScrolledTo(id) {
  await page.waitForFunction((expectedId) => document.activeElement?.id === expectedId, id);
  const { y = Number.NaN } = (await page.locator(`#${id}`).boundingBox()) ?? {};
  assert.ok(y >= 0 && y < 400, `#${id} is at y = ${y}`);
}

test("the page draws every kind of figure", async () => {
  await waitUntilRendered(page);
  const titles = await readTitles();
  for (const pattern of [/as networks/, /Each module/, /DMSS by genes chosen/, /ROC/, /over β\s×\sθ/, /Variance/])
    assert.match(titles, pattern);
  assert.equal(await page.getByRole("img", { name: /^Oncoprint of module/ }).count(), 1);
  assert.match(await page.locator("#result").innerText(), /Log-rank p = \d/);
  assert.match(await page.locator("#methods").innerText(), /driversweep \d+\.\d+.*β = 0.3 and 0.4.*Bioinformatics/s);
});

test("the first screen has a line for each method", async () => {
  const lines = await page.locator(".overview li").allInnerTexts();
  assert.match(
    lines.join("\n"),
    /^MEXCOwalk found \d+ modules.*exclusive than chance\.\nCDPMiner found \d+ pairs.*more often than chance\.$/,
  );
  const { y = Number.NaN, height = Number.NaN } = (await page.locator(".overview").boundingBox()) ?? {};
  assert.ok(y + height < 800);
});

test("only the calibrated null model is compared with chance", async () => {
  const testResults = await page.locator("#findings li", { hasText: "replicates of fixed margins" }).allInnerTexts();
  assert.equal(testResults.length, 2);
  for (const testResult of testResults) {
    assert.match(testResult, /than if every gene followed mutation burden/);
    assert.doesNotMatch(testResult, /than chance/);
  }
});

test("the plot against the frequency baseline has every method", async () => {
  const legend = await findByTitle(page, "Known genes (best_of.all) by genes").locator("svg").textContent();
  assert.match(legend ?? "", /MEXCOwalk.*CDPMiner.*frequency alone/);
});

test("another point shows its modules and p-values, and its saved files name it", async () => {
  await selectOption(page, "β", "0.3");
  await selectOption(page, "k_total", "25");
  const rows = await downloadTable(page, "All modules");
  assert.deepEqual(
    rows.map((row) => [row.Genes?.split(" ").length, Number(row.p)]),
    fixture.modules,
  );
  assert.deepEqual([rows[0]?.method, rows[0]?.beta, rows[0]?.k_total], ["MEXCOwalk", "0.3", "25"]);
  const { name, content } = await downloadFile(page, "Oncoprint");
  assert.match(name, /^oncoprint-of-module-\d.*-beta-0.3-theta-0.7-k-total-25.*\.svg$/);
  assert.match(content, /k_total = 25.*module = \d.*p \(stratified_permutation\) = 0\.\d/s);
});

test("a change of point or method retains every selection that still exists", async () => {
  await selectOption(page, "Null model", "fixed margins");
  await selectOption(page, "Map", "θ\u00a0×\u00a0network");
  await selectOption(page, "Network", "second");
  const menus = await readMenus(page);
  assert.partialDeepStrictEqual(menus, { "Null model": "fixed margins", Map: "θ\u00a0×\u00a0network", k_total: "25" });
  await selectOption(page, "Method", "CDPMiner");
  assert.partialDeepStrictEqual(await readMenus(page), { Network: "second", "Null model": "fixed margins" });
  await selectOption(page, "Method", "MEXCOwalk");
  assert.deepEqual(await readMenus(page), menus);
});

test("a change of point retains the module with the same first gene", async () => {
  await page.locator('select[name="Module"]').selectOption({ index: 1 });
  const gene = (await readMenus(page)).Module?.match(/\((.*)\)$/)?.[1] ?? "";
  await selectOption(page, "k_total", "100");
  assert.ok(gene && (await page.locator("#group + div p").first().innerText()).includes(gene));
});

test("a reload restores the view, and Back returns to the previous one", async () => {
  const menus = await readMenus(page);
  await page.reload();
  await waitForSections(page);
  assert.deepEqual(await readMenus(page), menus);
  await assertIsScrolledTo("group");
  await page.goBack();
  await page.locator("#result > h3", { hasText: /k_total\s25/ }).waitFor();
  assert.equal((await readMenus(page)).k_total, "25");
});

test("a link moves the keyboard focus and retains the point", async () => {
  await page.getByRole("link", { name: "Genes" }).click();
  await assertIsScrolledTo("genes");
  assert.equal((await readMenus(page)).Network, "second");
  await page
    .locator("#findings")
    .getByRole("button", { name: /^Module\s2$/ })
    .press("Enter");
  await assertIsScrolledTo("group");
  assert.match((await readMenus(page)).Module ?? "", /^Module 2 /);
});

test("a table sorts in both directions", async () => {
  const readScores = async () => (await downloadTable(page, "All points")).map((row) => Number(row.DMSS));
  const ascendingScores = (await readScores()).sort((a, b) => a - b);
  const headerButton = findByTitle(page, "All points").getByRole("button", { name: "DMSS" });
  await headerButton.click();
  assert.deepEqual(await readScores(), ascendingScores);
  await headerButton.click();
  assert.deepEqual(await readScores(), ascendingScores.toReversed());
});

test("the interaction matrix labels each gene with its number of patients", async () => {
  const { content } = await downloadFile(page, "Pairwise tests of");
  assert.match(content, /pairs tested = \d+/);
  assert.match(content, />[^<]+ \(\d+\)<\/text>/);
});

test("names remain text in the page, in figures and in tables", async () => {
  assert.equal(await page.locator("b, img, main script").count(), 0);
  for (const [title, names] of [
    ["as networks", fixture.hostileGenes],
    ["Oncoprint", fixture.hostileTypes],
  ]) {
    const svgText = await page.evaluate(
      (source) => {
        const svg = new DOMParser().parseFromString(source, "image/svg+xml");
        return svg.querySelector("parsererror") ? "" : svg.documentElement.textContent;
      },
      (await downloadFile(page, title)).content,
    );
    for (const name of names) assert.ok(svgText?.includes(name), name);
  }
  const genes = (await downloadTable(page, "Consensus ranking")).map((row) => row.Gene);
  assert.ok(genes.includes("'=1+1") && genes.includes("</SCRIPT><B>"));
});

test("the search finds the points that select a gene, and links to its module", async () => {
  await page.locator("#gene-query").fill(fixture.gene.toLowerCase());
  await page.getByText(`MEXCOwalk chooses ${fixture.gene} at ${fixture.selectionCount} points`).waitFor();
  assert.equal(await getFocusedId(), "gene-query");
  await page.getByRole("button", { name: "Show it there" }).first().click();
  await assertIsScrolledTo("group");
  assert.ok((await page.locator("#group + div p").first().innerText()).includes(fixture.gene));
});

test("the search accepts a list and former symbols", async () => {
  await page.locator("#gene-query").fill(`${fixture.gene}, mll3 absent`);
  await page.getByText("No gene named ABSENT").waitFor();
  assert.deepEqual(
    (await downloadTable(page, "Your genes")).map((row) => row.Gene),
    [fixture.gene, "KMT2C"],
  );
});

test("pairs have their genes, terms, interactions, maps and loss curves", async () => {
  await selectOption(page, "Method", "CDPMiner");
  await selectOption(page, "Map", "α\u00a0×\u00a0β");
  const titles = await readTitles();
  for (const pattern of [/Interactions within pair \d/, /Oncoprint of pair \d/, /over α\s×\sβ/, /Loss curves/])
    assert.match(titles, pattern);
  const table = findByTitle(page, "CDPMiner's pairs");
  assert.match(await table.locator("thead").innerText(), /Link\s+Overlap\s+Driver/);
  assert.ok((await table.innerText()).includes(fixture.hostilePathway));
  assert.equal(await table.locator("tbody tr").first().locator(".side-genes:has(.gene)").count(), 2);
  await waitUntilRendered(page);
});

test("the page does not overflow a phone's viewport", async () => {
  await page.setViewportSize({ width: 375, height: 700 });
  assert.ok((await page.evaluate(() => document.documentElement.scrollWidth)) <= 375);
});

test("the page logs nothing and makes no request", () => assert.deepEqual(errors, []));
