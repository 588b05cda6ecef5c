// Times questions on the built site, for `benches/interfaces.py`. It reads a JSON list of jobs, and prints a line for each.
// A time runs from the press of the button until the page shows that the run has ended.

import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { chromium } from "@playwright/test";
import { preview } from "vite";
import { launchOptions } from "./chromium.mjs";

/** @typedef {import("@playwright/test").Page} Page */
/** @typedef {{draft: import("./src/state/draft.ts").Draft, tab: string, button: string, ranges?: string}} Job */

const MOST_REPEATS = 5;
const ENOUGH_SECONDS = 1;
const LIMIT_MILLISECONDS = 600_000;

/** @type {(page: Page, job: Job, run: number) => Promise<number>} */
async function time(page, { button, draft }, run) {
  // A new name is a new subject, so that each run grounds the model. An export holds the name, so its length stays.
  await page.getByLabel("Name of the model").fill(`${draft.name.slice(0, -1)}${run}`);
  return page.getByRole("button", { name: button, exact: true }).evaluate(async (/** @type {HTMLElement} */ it) => {
    const panel = it.closest("[role=tabpanel]") ?? document.body;
    const began = performance.now();
    it.click();
    await new Promise((resolve, reject) => {
      const look = () => {
        const said = panel.querySelector(".standing")?.textContent ?? "";
        if (said.startsWith("Finished")) resolve(undefined);
        if (said.startsWith("Gave up")) reject(new Error(panel.querySelector(".failure")?.textContent ?? said));
      };
      new MutationObserver(look).observe(panel, { childList: true, subtree: true });
    });
    return (performance.now() - began) / 1000;
  });
}

const server = await preview({ root: import.meta.dirname, preview: { host: "127.0.0.1" } });
const browser = await chromium.launch(launchOptions);
/** @type {Job[]} */
const jobs = JSON.parse(readFileSync(0, "utf8"));
for (const job of jobs) {
  const page = await browser.newPage();
  page.setDefaultTimeout(LIMIT_MILLISECONDS);
  await page.goto(`${server.resolvedUrls?.local[0]}#v1=${gzipSync(JSON.stringify(job.draft)).toString("base64url")}`);
  await page.locator(".keyword").first().waitFor();
  await page.getByRole("tab", { name: job.tab }).click();
  if (job.tab === "Ask") await page.getByRole("radio", { name: job.button, exact: true }).check();
  if (job.tab === "Play") await page.locator(".verdict").waitFor();
  if (job.ranges) await page.getByLabel("ranges").fill(job.ranges);
  // As long as a quick user would take, in which the page draws the empty board.
  await page.waitForTimeout(1000);
  const times = [await time(page, job, 0)];
  while (times.length < MOST_REPEATS && times.reduce((a, b) => a + b) < ENOUGH_SECONDS)
    times.push(await time(page, job, times.length));
  const shown = await page.getByRole("tabpanel").locator(".output").innerText();
  const first = times[0];
  console.log(JSON.stringify({ first, seconds: times.sort((a, b) => a - b)[times.length >> 1], shown }));
  await page.close();
}
await browser.close();
await server.close();
