// Links and drafts.

import { readFileSync } from "node:fs";
import { expect, type Page } from "@playwright/test";
import { ask, editor, press, QUEENS, retype, showTab, test, value, write } from "./page.ts";

const sample = (name: string): string => readFileSync(new URL(`released/${name}`, import.meta.url), "utf8").trim();

async function copyLink(page: Page): Promise<string> {
  await showTab(page, "Take away");
  await press(page, "Copy a link");
  return page.getByLabel("Link", { exact: true }).inputValue();
}

async function expectSixQueensWithOnePlaced(page: Page): Promise<void> {
  await expect(editor(page)).toContainText("none attacks another");
  await expect(page.getByLabel("n", { exact: true })).toHaveValue("6");
  await showTab(page, "Play");
  await expect(page.getByRole("button", { name: "b1, Q" })).toBeVisible();
}

test("a link restores its model, parameters and position", async ({ page, browser }) => {
  await write(page, `${QUEENS}# é ♕ 🙂\n`);
  await page.getByLabel("n", { exact: true }).fill("6");
  await showTab(page, "Play");
  await page.getByRole("button", { name: "f6" }).waitFor();
  await page.getByRole("button", { name: "b1" }).click();
  await page.getByRole("button", { name: "b1, Q" }).waitFor();
  const other = await browser.newPage();
  await other.goto(await copyLink(page));
  await expect(editor(other)).toContainText("# é ♕ 🙂");
  await expectSixQueensWithOnePlaced(other);
  await other.close();
});

test("a link of version 1 opens", async ({ page }) => {
  await page.goto(`/${sample("link-1.txt")}`);
  await expectSixQueensWithOnePlaced(page);
});

test("a draft of version 1 opens", async ({ page }) => {
  await page.addInitScript((draft) => localStorage.setItem("dudeney.draft.v1.1-2", draft), sample("draft-1.txt"));
  await page.goto("/");
  await expectSixQueensWithOnePlaced(page);
});

test("a model from a link is only read until something is asked, even after a reload", async ({ page }) => {
  const tasks = new Set<string>();
  await page.exposeFunction("asked", (task: string) => tasks.add(task));
  await page.addInitScript(`
    const post = Worker.prototype.postMessage;
    Worker.prototype.postMessage = function (letter) {
      if (letter.task) asked(JSON.stringify(letter.task));
      post.call(this, letter);
    };
  `);
  await page.goto(`/${sample("link-1.txt")}`);
  await page.getByLabel("n", { exact: true }).waitFor();
  await page.reload();
  await page.getByLabel("n", { exact: true }).fill("8");
  await expect(page.getByText("does not run until you ask")).toBeVisible();
  await page.waitForTimeout(1000);
  expect([...tasks].sort()).toEqual(['"read"', '"words"']);
  await ask(page, "Count");
  await expect(value(page, "total")).toHaveText("92");
});

test("the draft survives a reload, a link and a link that was cut", async ({ page }) => {
  await write(page, "# My own work\nboard 3 by 3\n");
  await page.getByLabel("Name of the model").fill("mine");
  await page.reload();
  await expect(editor(page)).toContainText("My own work");
  await page.goto(`/${sample("link-1.txt").slice(0, -8)}`);
  await expect(page.getByRole("alert")).toContainText("was cut short");
  await expect(editor(page)).toContainText("My own work");
  await page.goto(`/${sample("link-1.txt")}`);
  await expect(editor(page)).toContainText("peaceful(Q)");
  await press(page, "Drafts");
  await press(page, "mine");
  await expect(editor(page)).toContainText("My own work");
});

test("two tabs that change one draft both keep their work", async ({ page, context }) => {
  await write(page, "# first\nboard 3 by 3\n");
  const other = await context.newPage();
  await write(other, "# second\nboard 3 by 3\n");
  await retype(page, "# third\nboard 3 by 3\n");
  await Promise.all([page.reload(), other.reload()]);
  await expect(editor(page)).toContainText("third");
  await expect(editor(other)).toContainText("second");
});

test("a browser that stores nothing says so", async ({ page }) => {
  await page.addInitScript("Storage.prototype.setItem = () => { throw new Error('full'); };");
  await write(page, QUEENS);
  await expect(page.getByRole("alert")).toContainText("will not store the draft");
});
