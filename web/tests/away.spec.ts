import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, type Page } from "@playwright/test";
import { unzipSync } from "fflate";
import { ask, downloadBy, downloadedText, dudeney, openBuiltIn, showTab, test, value } from "./page.ts";

/** Proves, unzips, and gives the verdict of `dudeney verify`. */
async function verifyDownload(page: Page, folder: string): Promise<unknown> {
  const download = await downloadBy(page, "Prove");
  for (const [name, bytes] of Object.entries(unzipSync(readFileSync(await download.path())))) {
    if (name.endsWith("/")) continue;
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), bytes);
  }
  return JSON.parse(dudeney("verify", join(folder, download.suggestedFilename().replace(".zip", "")), "--json"));
}

test("a downloaded certificate of an optimum verifies", async ({ page }, { outputDir }) => {
  await openBuiltIn(page, "306-crowded-chessboard");
  await showTab(page, "Take away");
  expect(await verifyDownload(page, outputDir)).toMatchObject({ optimum: 21 });
});

test("a downloaded certificate of a count verifies", async ({ page }, { outputDir }) => {
  await openBuiltIn(page, "queens");
  await showTab(page, "Take away");
  await page.getByLabel("what to prove").selectOption("count");
  expect(await verifyDownload(page, outputDir)).toMatchObject({ total: 92 });
});

test("each export is that of the command", async ({ page }) => {
  await openBuiltIn(page, "queen-domination");
  await showTab(page, "Take away");
  await page.getByRole("tabpanel").getByLabel("a score at least as good as").fill("5");
  // Cubes are cut by a random estimate, which differs with the width of a word.
  const butCubes = (text: string): string => text.replace(/(^a .*\n)+/m, "cubes\n");
  for (const format of ["Dimacs", "Wcnf", "Opb", "Lp", "Icnf"]) {
    await page.getByLabel("format").selectOption(format);
    const expected = dudeney("export", "queen-domination", "--bound", "5", "--format", format.toLowerCase());
    expect(butCubes(await downloadedText(page, "Export"))).toBe(butCubes(expected));
  }
});

test("a board's pictures are those of the command", async ({ page }, { outputDir }) => {
  mkdirSync(outputDir, { recursive: true });
  dudeney("solve", "sudoku", "--svg", join(outputDir, "a.svg"), "--tikz", join(outputDir, "a.tex"));
  await openBuiltIn(page, "sudoku");
  await ask(page, "Solve");
  await expect(value(page, "status")).toBeVisible();
  expect(await downloadedText(page, "SVG")).toBe(readFileSync(join(outputDir, "a.svg"), "utf8"));
  expect(await downloadedText(page, "TikZ")).toBe(readFileSync(join(outputDir, "a.tex"), "utf8"));
});
