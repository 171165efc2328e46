// Prints the time to a report's first paint of its findings, in seconds: node first_screen.js CHROMIUM PAGE [SCREENSHOT.png]

import { launchBrowser, openReport, waitUntilRendered } from "../tests/browser/browser.js";

const [chromiumPath, pagePath = "", screenshotPath] = process.argv.slice(2);
const browser = await launchBrowser(chromiumPath);
const { page, errors } = await openReport(browser, pagePath);
await waitUntilRendered(page);
const [paintTime] = await page.evaluate(() => performance.getEntriesByName("findings").map((mark) => mark.startTime));
if (screenshotPath) await page.screenshot({ path: screenshotPath });
await browser.close();
if (paintTime === undefined || errors.length > 0) throw new Error(`the page failed: ${errors.join("\n")}`);
console.log(paintTime / 1000);
