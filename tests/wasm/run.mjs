// Runs `module.rs` with nothing from its host: any call of an import fails, and so does any thread or clock.
// Usage: node run.mjs MODULE.wasm
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";

const module = new WebAssembly.Module(readFileSync(process.argv[2]));
const imports = {};
for (const { module: from, name } of WebAssembly.Module.imports(module)) {
  imports[from] ??= {};
  imports[from][name] = () => assert.fail(`the library called its host: ${name}`);
}
const library = new WebAssembly.Instance(module, imports).exports;

// Dudeney's answer to No. 306.
assert.equal(library.most_knights(), 21);
// OEIS A001045: (2^(n+2) - (-1)^n) / 3.
assert.equal(library.kings_on_a_strip(60), (2n ** 62n - 1n) / 3n);
assert.equal(library.pieces_on_the_edge(160), 4 * 159);
// OEIS A000170: six queens can stand in 4 ways.
assert.equal(library.claims_that_hold(), 1);
console.log("the library runs as WebAssembly");
