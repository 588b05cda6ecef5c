// What a user does on the page, and the command to compare it with.

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test as base, type Download, expect, type Locator, type Page } from "@playwright/test";

/** Every test also shows that the page throws no error, and asks nothing of any other site. */
export const test = base.extend({
  context: async ({ context, baseURL }, use) => {
    const faults: string[] = [];
    context.on("weberror", (error) => faults.push(error.error().message));
    context.on(
      "console",
      (message) => message.text().includes("Content Security Policy") && faults.push(message.text()),
    );
    context.on("request", (request) => {
      if (new URL(request.url()).origin !== baseURL && !request.url().startsWith("data:")) faults.push(request.url());
    });
    await use(context);
    expect(faults).toEqual([]);
  },
});

/** Runs the command that `DUDENEY` names, or else the one on the path. */
export function dudeney(...args: string[]): string {
  return execFileSync(process.env.DUDENEY ?? "dudeney", args, { encoding: "utf8", maxBuffer: 1 << 28 });
}

export const editor = (page: Page): Locator => page.getByRole("textbox", { name: "Model", exact: true });
export const panel = (page: Page): Locator => page.getByRole("tabpanel");
export const standing = (page: Page): Locator => panel(page).locator(".standing");

/** The value of a line of the answer, such as `optimum`. */
export const value = (page: Page, name: string): Locator => panel(page).locator(`dd[data-name="${name}"]`);

export async function openBuiltIn(page: Page, name: string): Promise<void> {
  await page.goto(`/#model=${name}`);
  await expect(page.getByLabel("Name of the model")).toHaveValue(name);
}

export async function write(page: Page, text: string): Promise<void> {
  await page.goto("/");
  await expect(editor(page)).toContainText("board");
  await retype(page, text);
}

/** `fill` selects the editor's nodes, which new colours may replace. The editor's own selection stays. */
export async function retype(page: Page, text: string): Promise<void> {
  await editor(page).press("ControlOrMeta+a");
  await page.keyboard.insertText(text);
}

export const press = (page: Page, name: string): Promise<void> =>
  page.getByRole("button", { name, exact: true }).click();
export const showTab = (page: Page, name: string): Promise<void> => page.getByRole("tab", { name }).click();
export const choose = (page: Page, name: string): Promise<void> =>
  page.getByRole("radio", { name, exact: true }).check();

export async function ask(page: Page, question: string): Promise<void> {
  await choose(page, question);
  await press(page, question);
}

export async function downloadBy(page: Page, button: string): Promise<Download> {
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, button)]);
  return download;
}

export async function downloadedText(page: Page, button: string): Promise<string> {
  return readFileSync(await (await downloadBy(page, button)).path(), "utf8");
}

export const QUEENS = `param n = 4
board n by n
piece Q = queen
require "all are placed": count(Q) == n
require "none attacks another": peaceful(Q)
`;
