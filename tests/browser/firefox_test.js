// Tests the report in Firefox, with Puppeteer, because Playwright cannot drive an unmodified Firefox ESR.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import puppeteer from "puppeteer-core";

const fixture = JSON.parse(process.env.REPORT_TEST ?? "{}");
const timeout = 120_000;
const browser = await puppeteer.launch({ browser: "firefox", executablePath: fixture.executablePath, timeout });
after(() => browser.close());

test("the page draws its figures, follows the view state and logs nothing", async () => {
  const page = await browser.newPage();
  page.setDefaultTimeout(timeout);
  /** @type {string[]} */
  const errors = [];
  page.on("console", (message) => errors.push(message.text()));
  page.on("pageerror", (error) => errors.push(String(error)));
  /** @param {string} heading */
  const waitForPoint = (heading) =>
    page.waitForFunction(
      (expectedHeading) =>
        document.querySelector("#result > h3")?.textContent.replaceAll("\u00a0", " ").includes(expectedHeading) &&
        document.querySelector("#inputs table") &&
        !document.querySelector(".canvas:not([role=img])"),
      { polling: 200 },
      heading,
    );

  await page.goto(`${pathToFileURL(fixture.page)}#genes?network=second&k_total=25&view.search=mll3`);
  await waitForPoint("“second”, β 0.4, θ 0.7, k_total 25");
  assert.ok((await page.$$(".canvas svg")).length > 10);
  assert.match(await page.$eval("#genes", (section) => section.textContent), /MEXCOwalk chooses KMT2C at \d+/);
  const sectionTop = await page.$eval("#genes", (section) => section.getBoundingClientRect().top);
  assert.ok(sectionTop >= 0 && sectionTop < 400, `#genes is at y = ${sectionTop}`);

  await page.select('select[name="Method"]', "CDPMiner");
  await waitForPoint("CDPMiner with network “second”");
  await page.evaluate(() => history.back());
  await waitForPoint("MEXCOwalk with network “second”");
  assert.deepEqual(errors, []);
});
