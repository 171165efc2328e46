// Tests the reports of unusual sweeps. tests/e2e/test_report_variants.py creates the pages and the expected values.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import {
  downloadTable,
  findByTitle,
  launchBrowser,
  openReport,
  readMenus,
  selectOption,
  waitUntilRendered,
} from "./browser.js";

const fixture = JSON.parse(process.env.REPORT_TEST ?? "{}");
const browser = await launchBrowser(fixture.executablePath);
after(() => browser.close());

/**
 * Calls `checkPage` on the rendered page `name`, and asserts that it logs nothing and displays no missing value.
 * @param {string} name
 * @param {(page: import("playwright-core").Page, findings: string) => Promise<void>} checkPage
 */
async function testPage(name, checkPage, fragment = "") {
  const { page, errors } = await openReport(browser, fixture.pages[name], fragment);
  await waitUntilRendered(page);
  await checkPage(page, await page.locator("#findings").innerText());
  await waitUntilRendered(page);
  assert.doesNotMatch(await page.locator("main").innerText(), /undefined|NaN|Infinity|“”/);
  assert.deepEqual(errors, []);
  await page.close();
}

test("a point without modules lists the settings that enable the other sections", () =>
  testPage("empty", async (page, findings) => {
    assert.match(findings, /found no modules.*θ/s);
    assert.match(await page.locator("#omissions").innerText(), /Kaplan–Meier curves: \[cohort\] survival/);
  }));

test("a partial sweep says so on the first screen", () =>
  testPage("partial", async (_page, findings) =>
    assert.match(findings, /These results are partial: the sweep was stopped/),
  ));

test("failed tasks are counted on the first screen", () =>
  testPage("failed", async (_page, findings) => assert.match(findings, /1 task \(50%\) failed/)));

test("a run by cancer type draws only the samples of the selected type", () =>
  testPage("byType", async (page) => {
    await selectOption(page, "Cohort", fixture.cancerType);
    await waitUntilRendered(page);
    const [firstModule] = await downloadTable(page, "All modules");
    assert.equal(firstModule?.cohort, fixture.cancerType);
    const heading = `${fixture.cancerType} ${(100 * Number(firstModule?.Patients)).toFixed(0)}%`;
    assert.ok((await findByTitle(page, "Oncoprint").locator("text").allTextContents()).includes(heading));
  }));

test("an address scrolls to its section, and reports a point that does not exist", () =>
  testPage(
    "byType",
    async (page) => {
      const { y = Number.NaN } = (await page.locator("#genes").boundingBox()) ?? {};
      assert.ok(y >= 0 && y < 400, `#genes is at y = ${y}`);
      assert.match(await page.locator("#address-notice").innerText(), /k_total = 7, which this report lacks/);
      assert.equal((await readMenus(page)).Cohort, fixture.cancerType);
    },
    `#genes?cohort=${fixture.cancerType}&k_total=7`,
  ));

test("a degenerate cut has no verdict, and its oncoprint counts every gene", () =>
  testPage("degenerate", async (page, findings) => {
    assert.match(findings, /The cut is degenerate/);
    assert.doesNotMatch(findings, /than chance|p ≤/);
    const [firstModule] = await downloadTable(page, "All modules");
    const labels = (await findByTitle(page, "Oncoprint").locator("text").allTextContents()).join("\n");
    assert.match(labels, new RegExp(`^${Number(firstModule?.Size) - 35} other genes`, "m"));
    assert.match(labels, new RegExp(`^all patients ${(100 * Number(firstModule?.Patients)).toFixed(0)}%`, "m"));
  }));

test("a method without a network has modules, tests and its own size limit", () =>
  testPage("noNetwork", async (page, findings) => {
    assert.match(findings, /no network.*Toy found 1 module, with \d genes/s);
    assert.equal(await findByTitle(page, "network").count(), 0);
    await selectOption(page, "toy_limit", "5");
    assert.deepEqual(
      (await downloadTable(page, "All modules")).map((row) => [row.toy_limit, row.Size]),
      [["5", "5"]],
    );
    assert.match(await page.locator("#methods").innerText(), /sought with Toy .*without a network/);
  }));

test("a method with driver genes shows their evidence, and includes the hypermutated samples", () =>
  testPage("drivers", async (page, findings) => {
    assert.match(findings, /61 patients \(1 hypermutated\).*driver genes? \(q ≤ 0.1\) and no modules/s);
    const rows = await downloadTable(page, "All genes");
    assert.deepEqual(
      rows.map((row) => [row.Gene, row.Patients]),
      fixture.drivers.map((/** @type {Record<string, string>} */ row) => [row.gene, row.samples]),
    );
    assert.partialDeepStrictEqual(rows[0], { Gene: "DRIVER", Patients: "31", Hotspot: "31 at codon 12" });
    assert.ok((await findByTitle(page, "Oncoprint").locator("text").allTextContents()).includes("DRIVER 51%"));
    assert.equal(await page.getByRole("img", { name: "Mutations against expectation" }).count(), 1);
    await page.locator("#gene-query").fill("driver");
    await page.getByText(/chooses DRIVER at 1 of 1 point/).waitFor();
  }));

test("the combined network is a point with its own interactions", () =>
  testPage("combined", async (page, findings) => {
    assert.match(findings, /With network\s“combined”/);
    assert.equal((await readMenus(page)).Network, "combined");
    assert.ok((await findByTitle(page, "as networks").locator(".mark-rule line").count()) >= 2);
    assert.match(await page.locator("#methods").innerText(), /on each network and on their combination/);
  }));
