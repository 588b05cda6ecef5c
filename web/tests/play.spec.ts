import { expect, type Page } from "@playwright/test";
import { panel, press, QUEENS, showTab, test, value, write } from "./page.ts";

async function click(page: Page, ...squares: string[]): Promise<void> {
  for (const square of squares) await page.getByRole("button", { name: new RegExp(`^${square}\\b`) }).click();
}

test.beforeEach(async ({ page }) => {
  await write(page, QUEENS);
  await showTab(page, "Play");
});

test("a clicked position is judged", async ({ page }) => {
  await click(page, "a1", "c3");
  await expect(page.locator(".verdict")).toHaveText("A rule is broken.");
  await expect(page.locator(".faults li").first()).toContainText("none attacks anotherat a1 c3");
  await press(page, "Undo");
  await expect(page.locator(".verdict")).toHaveText("The board is not finished.");
  await click(page, "a1", "a2", "b4", "c1", "d3");
  await expect(page.locator(".verdict")).toHaveText("Every rule holds.");
});

test("the rest is filled in, if it can be", async ({ page }) => {
  await click(page, "a1");
  await expect(page.getByRole("button", { name: "a1, Q" })).toBeVisible();
  await press(page, "Fill in the rest");
  await expect(value(page, "position")).toContainText("cannot be finished");
  await click(page, "a1", "a2");
  await expect(page.getByRole("button", { name: "a2, Q" })).toBeVisible();
  await press(page, "Fill in the rest");
  await expect(value(page, "position")).toContainText("can be finished");
  await expect(page.locator(".verdict")).toHaveText("Every rule holds.");
  await expect(page.getByRole("button", { name: "d3, Q" })).toBeVisible();
});

test("the board works by keyboard", async ({ page }) => {
  await page.getByRole("button", { name: "a4" }).focus();
  for (const key of ["ArrowRight", "Enter", "ArrowDown", "ArrowDown", "q", "Delete", "ArrowLeft", "q"]) {
    await page.keyboard.press(key);
  }
  await expect(page.getByRole("button", { name: "a2, Q" })).toBeFocused();
  await expect(panel(page).getByRole("button", { name: ", Q" })).toHaveCount(2);
  await expect(page.getByRole("button", { name: "b4, Q" })).toBeVisible();
});
