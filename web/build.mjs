// Compiles the library to WebAssembly, and asks it for the gallery. All of it goes to `generated/`, for Vite to bundle.

import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const TARGET = "wasm32-unknown-unknown";
/** As much as a native thread has, which the language's limit on depth counts on. */
const STACK_BYTES = 8 << 20;
const GENERATED = join(import.meta.dirname, "generated");

/** @type {(...args: string[]) => string} */
const cargo = (...args) =>
  execFileSync("cargo", args, {
    cwd: join(import.meta.dirname, ".."),
    encoding: "utf8",
    stdio: ["ignore", "pipe", "inherit"],
  });

/** @type {string} */
const targetFolder = JSON.parse(cargo("metadata", "--no-deps", "--format-version=1")).target_directory;

// The tool must be of the same version as the crate. Cargo skips one that it has installed already.
const bindgen = cargo("pkgid", "wasm-bindgen").trim().split("@").at(-1);
const tools = join(targetFolder, "tools");
cargo("install", "--debug", "--root", tools, "--bin", "wasm-bindgen", `wasm-bindgen-cli@${bindgen}`);

cargo(
  ...["rustc", "--locked", "--profile=web", "--lib", "--crate-type=cdylib", `--target=${TARGET}`],
  ...["--no-default-features", "--features=web", "--"],
  "-Ctarget-feature=+simd128",
  `-Clink-arg=-zstack-size=${STACK_BYTES}`,
  // Inlining only the smaller `#[inline]` functions saves 7% of the download, and costs no time.
  "-Cllvm-args=--inlinehint-threshold=100",
);
rmSync(GENERATED, { recursive: true, force: true });
const module = join(targetFolder, TARGET, "web", "dudeney.wasm");
const flags = ["--target=web", "--remove-name-section", "--omit-default-module-path", `--out-dir=${GENERATED}`];
execFileSync(join(tools, "bin", "wasm-bindgen"), [...flags, module], { stdio: "inherit" });

/** @param {string} json */
function writeGallery(json) {
  /** @type {import("./src/library/protocol.ts").Message} */
  const message = JSON.parse(json);
  if (message.type !== "gallery") throw new Error(json);
  const folder = join(GENERATED, "public", "gallery");
  mkdirSync(folder, { recursive: true });
  for (const { name, text, svg } of message.entries) {
    writeFileSync(join(folder, `${name}.puzzle`), text);
    writeFileSync(join(folder, `${name}.svg`), svg);
  }
  const entries = message.entries.map(({ text, svg, ...entry }) => entry);
  writeFileSync(join(GENERATED, "gallery.json"), JSON.stringify(entries));
}

Object.assign(globalThis, { dudeneyHost: { message: writeGallery, panicked: console.error } });
const library = await import("./generated/dudeney.js");
library.initSync({ module: readFileSync(join(GENERATED, "dudeney_bg.wasm")) });
library.respond(JSON.stringify({ task: "gallery" }));
