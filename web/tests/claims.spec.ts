import { readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import gallery from "../generated/gallery.json" with { type: "json" };
import { ask, downloadedText, dudeney, openBuiltIn, standing, test } from "./page.ts";

/** Each line of `check --json`, less its time. */
function values(lines: string): unknown[] {
  // A count may be too large for a number.
  const parse = (line: string): Record<string, unknown> => JSON.parse(line.replace(/(?<=":)-?\d+(?=[,}])/g, '"$&"'));
  const claims = lines.trim().split("\n").map(parse);
  return claims.filter((line) => "id" in line).map(({ seconds, ...rest }) => rest);
}

test("every built-in claim has the value that the command gives", async ({ page }) => {
  test.setTimeout(600_000);
  const lines = [];
  for (const { name } of gallery) {
    if (!/^\s*claim /m.test(readFileSync(`dist/gallery/${name}.puzzle`, "utf8"))) continue;
    await openBuiltIn(page, name);
    await ask(page, "Check");
    await expect(standing(page)).toContainText("Finished", { timeout: 120_000 });
    lines.push(await downloadedText(page, "JSON"));
  }
  const expected = values(dudeney("check", "--json"));
  expect(expected).not.toEqual([]);
  expect(values(lines.join(""))).toEqual(expected);
});
