import { gzipSync } from "node:zlib";
import { expect, type Response } from "@playwright/test";
import { ask, editor, test, value } from "./page.ts";

test("a first visit, up to its first answer, takes under 2 MB in gzip", async ({ page, context, request }) => {
  const urls = new Set<string>();
  context.on("response", (response: Response) => urls.add(response.url()));
  await page.goto("/");
  await expect(editor(page)).toContainText("board");
  await ask(page, "Solve");
  await expect(value(page, "optimum")).toBeVisible();
  const served = [...urls].filter((url) => url.startsWith("http"));
  expect(served).toContainEqual(expect.stringMatching(/\.wasm$/));
  let bytes = 0;
  for (const url of served) bytes += gzipSync(await (await request.get(url)).body()).length;
  expect(bytes).toBeLessThan(2_000_000);
});
