import { expect } from "@playwright/test";
import { ask, choose, editor, openBuiltIn, panel, press, QUEENS, standing, test, value, write } from "./page.ts";

test("No. 306 gives 21", async ({ page }) => {
  await page.goto("/");
  await expect(editor(page)).toContainText("Crowded Chessboard");
  await editor(page).press("Control+Enter");
  await expect(value(page, "optimum")).toHaveText("21 (the maximum)");
  await expect(value(page, "status")).toContainText("proved");
  await expect(panel(page).locator(".view img")).toHaveAttribute("alt", /^([^N]*N){21}[^N]*$/);
});

// The counts of queens are from OEIS A000170 and A002562.
test("a count follows the parameter's field", async ({ page }) => {
  await write(page, QUEENS);
  await page.getByLabel("n", { exact: true }).fill("8");
  await ask(page, "Count");
  await expect(value(page, "total")).toHaveText("92");
  await expect(value(page, "fundamental")).toHaveText("12");
  await page.getByLabel("n", { exact: true }).fill("9");
  await expect(panel(page).getByText("The model has changed")).toBeVisible();
});

test("a list comes in pages", async ({ page }) => {
  await write(page, QUEENS.replace("n = 4", "n = 7"));
  await ask(page, "List");
  await page.getByLabel("One board of each class").check(); // Too late to change this list.
  const boards = new Set<string>();
  for (const number of [1, 2, 3, 4]) {
    await expect(page.getByText(`Page ${number}`)).toBeVisible();
    const images = panel(page).locator(".output img");
    for (const board of await images.evaluateAll((all: HTMLImageElement[]) => all.map(({ alt }) => alt)))
      boards.add(board);
    if (number < 4) await press(page, "Next");
  }
  await expect(page.getByRole("button", { name: "Next" })).toHaveCount(0);
  expect(boards.size).toBe(40);
});

test("unique, facts and explain", async ({ page }) => {
  await write(page, QUEENS);
  await ask(page, "Unique");
  await expect(value(page, "unique")).toContainText("no: these two differ");
  await ask(page, "Facts");
  await expect(value(page, "open")).toContainText("8");
  await page.getByLabel("n", { exact: true }).fill("3");
  await ask(page, "Explain");
  await expect(panel(page).locator(".view pre")).toContainText("none attacks another");
});

test("a sweep has a table and a plot", async ({ page }) => {
  await write(page, QUEENS);
  await choose(page, "Sweep");
  await page.getByLabel("ranges").fill("n=4..8");
  await press(page, "Sweep");
  await expect(page.locator("tbody td:nth-child(2)")).toHaveText(["2", "10", "4", "40", "92"]);
  await expect(page.locator(".plot circle")).toHaveCount(5);
});

test("a false claim is shown to fail", async ({ page }) => {
  await write(page, `${QUEENS}claim "wrong": total is 3\n`);
  await ask(page, "Check");
  await expect(page.locator("tbody tr")).toContainText(["fails"]);
});

test("a long run is stopped and keeps its board", async ({ page }) => {
  await openBuiltIn(page, "peaceable-queens");
  await page.getByLabel("n", { exact: true }).fill("20");
  await ask(page, "Solve");
  await expect(value(page, "best")).toBeVisible();
  await expect(value(page, "bound")).toBeVisible();
  await editor(page).pressSequentially("# The page still answers.\n");
  await expect(page.locator(".comment").first()).toHaveText("# The page still answers.");
  await press(page, "Stop");
  await expect(standing(page)).toContainText("Stopped after");
  await expect(value(page, "status")).toContainText("stopped");
  await expect(value(page, "best")).toHaveText(/^\d+/);
  await expect(value(page, "optimum")).toHaveCount(0);
  await expect(panel(page).locator(".view img")).toBeVisible();

  await page.getByLabel("n", { exact: true }).fill("5");
  await ask(page, "Solve");
  await expect(value(page, "optimum")).toHaveText("4 (the maximum)"); // OEIS A250000
});

test("running out of memory is a message, and the text stays", async ({ page }) => {
  await write(page, QUEENS.replace("n = 4", "n = 150"));
  await page.getByText("Bound and memory").click();
  await page.getByLabel("memory in MiB").fill("16");
  await ask(page, "Solve");
  await expect(panel(page).locator(".output")).toContainText(/memory/);
  await expect(standing(page)).not.toContainText("Running");
  await expect(editor(page)).toContainText("n = 150");
});

test("a panic is a message, and the next question is answered", async ({ page }) => {
  // No model is known to cause one, so the first request to solve is spoilt on its way to the worker.
  await page.addInitScript(() => {
    const post = Worker.prototype.postMessage;
    Worker.prototype.postMessage = function (letter) {
      if (letter.task === "solve") {
        letter.task = "nonsense";
        Worker.prototype.postMessage = post;
      }
      post.call(this, letter);
    };
  });
  await write(page, QUEENS);
  await ask(page, "Solve");
  await expect(page.getByRole("alert")).toContainText("This is a fault in dudeney");
  await expect(editor(page)).toContainText("peaceful(Q)");
  await ask(page, "Count");
  await expect(value(page, "total")).toHaveText("2");
});
