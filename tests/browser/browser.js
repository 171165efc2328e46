// Opens a report in headless Chromium, and operates its controls.

import { readFile } from "node:fs/promises";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

/** @typedef {import("playwright-core").Page} Page */
/** @typedef {import("playwright-core").Locator} Locator */

/** @param {string | undefined} executablePath */
export function launchBrowser(executablePath) {
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

/**
 * Returns the page, and an array that collects its console messages, exceptions, dialogs and network requests.
 * @param {import("playwright-core").Browser} browser
 * @param {string} path
 */
export async function openReport(browser, path, fragment = "") {
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 }, offline: true });
  page.setDefaultTimeout(Number(process.env.REPORT_TEST_TIMEOUT_MS ?? 120_000));
  const url = pathToFileURL(path).href;
  /** @type {string[]} */
  const errors = [];
  page.on("console", (message) => errors.push(`console: ${message.text()}`));
  page.on("pageerror", (error) => errors.push(`error: ${error.stack}`));
  page.on("dialog", (dialog) => errors.push(`dialog: ${dialog.message()}`));
  page.on("request", (request) => {
    if (!request.url().startsWith(url)) errors.push(`request: ${request.url()}`);
  });
  await page.goto(url + fragment, { waitUntil: "commit" });
  await page.locator("#findings h3").first().waitFor();
  return { page, errors };
}

/**
 * Waits until every section is rendered. Figures may not be drawn yet.
 * @param {Page} page
 */
export async function waitForSections(page) {
  await page.locator("#inputs table").first().waitFor();
  await page.locator("[aria-busy=true]").waitFor({ state: "detached" });
}

/**
 * Waits until every section is rendered and every figure is drawn.
 * @param {Page} page
 */
export async function waitUntilRendered(page) {
  await waitForSections(page);
  await page.waitForFunction(() => !document.querySelector(".canvas:not([role=img])"), null, { polling: 200 });
}

/**
 * Returns the figures and tables whose title contains `title`.
 * @param {Page} page
 * @param {string} title
 */
export function findByTitle(page, title) {
  return page.locator("figure, .table").filter({ has: page.locator("h4", { hasText: title }) });
}

/**
 * Clicks the save button of the figure or table with `title`. Returns the file's name and content.
 * @param {Page} page
 * @param {string} title
 */
export async function downloadFile(page, title) {
  const pendingDownload = page.waitForEvent("download");
  await findByTitle(page, title).getByRole("button", { name: /^Save/ }).click();
  const download = await pendingDownload;
  return { name: download.suggestedFilename(), content: await readFile(await download.path(), "utf8") };
}

/**
 * Returns the rows of the saved table with `title`, keyed by column label.
 * @param {Page} page
 * @param {string} title
 * @returns {Promise<Record<string, string>[]>}
 */
export async function downloadTable(page, title) {
  const lines = (await downloadFile(page, title)).content.split("\n").filter(Boolean);
  const [header = [], ...rows] = lines.map((line) => line.split("\t"));
  return rows.map((cells) => Object.fromEntries(cells.map((cell, index) => [header[index], cell])));
}

/**
 * @param {Page} page
 * @param {string} menuName
 * @param {string} label
 */
export async function selectOption(page, menuName, label) {
  await page.locator(`select[name="${menuName}"]`).selectOption({ label });
  await waitForSections(page);
}

/**
 * Returns the selected option of every menu, keyed by the menu's name.
 * @param {Page} page
 * @returns {Promise<Record<string, string>>}
 */
export function readMenus(page) {
  return page.evaluate(() =>
    Object.fromEntries([...document.querySelectorAll("select")].map(({ name, value }) => [name, value])),
  );
}
