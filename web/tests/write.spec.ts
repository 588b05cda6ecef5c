import { expect } from "@playwright/test";
import { ask, downloadedText, openBuiltIn, panel, press, QUEENS, retype, showTab, test, value, write } from "./page.ts";

test("a mistake is underlined as it is typed, until it is mended", async ({ page }) => {
  await write(page, QUEENS.replace("peaceful", "peacefull"));
  await expect(page.locator(".cm-lintRange-error")).toHaveText("peacefull");
  await expect(page.locator("#mistake")).toContainText("did you mean `peaceful`?");
  await retype(page, QUEENS);
  await expect(page.locator(".cm-lintRange-error")).toHaveCount(0);
  await expect(page.locator(".keyword").first()).toHaveText("param");
});

test("a mistake that only grounding finds is underlined too", async ({ page }) => {
  await write(page, `${QUEENS}require count(Q)\n`);
  await expect(page.locator(".cm-lintRange-error")).toHaveText("count(Q)");
});

test("a built-in is completed, with its help", async ({ page }) => {
  await write(page, QUEENS);
  await page.keyboard.type("require conne", { delay: 30 });
  await expect(page.getByRole("option").first()).toContainText("connected(");
  await expect(page.locator(".cm-completionInfo")).not.toBeEmpty();
});

test("the gallery shows pictures, and opens a model", async ({ page }) => {
  await page.goto("/");
  await press(page, "Gallery");
  await page.getByLabel("Find a puzzle").fill("sudoku");
  const card = page.locator("#gallery-cards button", { hasText: /^Sudoku/ });
  await expect(card.locator("img")).not.toHaveJSProperty("naturalWidth", 0);
  await card.click();
  await expect(page.getByLabel("Name of the model")).toHaveValue("sudoku");
});

const CLUED =
  'param grid = diagram """\n. .\n. .\n"""\nboard grid\npiece X\nrequire X == marked(grid, "x")\nmaximize count(X)\n';

test("a grid is pasted, and typed into a board", async ({ page }) => {
  await write(page, CLUED);
  await page.getByLabel("grid: paste one here").fill("x\t.\t.\r\n.\tx\t.\r\n");
  await press(page, "Type it into a board");
  await expect(page.getByLabel("row 2, column 2")).toHaveValue("x");
  await page.keyboard.press("ArrowDown");
  await page.keyboard.type("x");
  await expect(page.getByLabel("grid: paste one here")).toHaveValue("x . .\nx x .");
  for (const width of ["1", "3"]) {
    await page.getByLabel("width").fill(width);
    await page.keyboard.press("Tab");
  }
  expect(await downloadedText(page, "Download it")).toBe("x . .\nx x .\n");
  await ask(page, "Solve");
  await expect(value(page, "optimum")).toHaveText("3 (the maximum)");
});

test("a case is chosen from a list", async ({ page }) => {
  await write(page, `${QUEENS}case corner { require a1 in Q }\n`);
  await page.getByLabel("case").selectOption("corner");
  await ask(page, "Solve");
  await expect(value(page, "status")).toContainText("impossible");
});

test("a label with <script> stays text", async ({ page }) => {
  const label = "<script>document.title = 'ran'</script><img src=x onerror=document.title='ran'>";
  await write(page, `# ${label}\nboard 2 by 2\npiece Q = queen\nrequire "${label}": count(Q) == 5\n`);
  await page.getByLabel("Name of the model").fill(label.slice(0, 80));
  await expect(page.locator(".statement")).toHaveText(label);
  await ask(page, "Explain");
  await expect(panel(page).locator(".view pre")).toContainText(label);
  await showTab(page, "Play");
  await expect(page.locator(".faults")).toContainText(label);
  await press(page, "Drafts");
  await expect(page.locator("#drafts-list")).toContainText("<script>");
  await expect(page.locator("body script, img[src=x]")).toHaveCount(0);
  await expect(page).toHaveTitle(`${label.slice(0, 80)} · Dudeney`);
});

test("a phone's width needs no scrolling sideways", async ({ page }) => {
  await page.setViewportSize({ width: 340, height: 700 });
  await openBuiltIn(page, "sudoku");
  await ask(page, "Solve");
  await expect(value(page, "status")).toBeVisible();
  for (const tab of ["Ask", "Play", "Take away"]) {
    await showTab(page, tab);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(340);
    expect(await panel(page).evaluate((it) => it.scrollWidth - it.clientWidth)).toBe(0);
  }
});
