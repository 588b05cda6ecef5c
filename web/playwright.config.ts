import { defineConfig } from "@playwright/test";
import { launchOptions } from "./chromium.mjs";

const PORT = 4174;

export default defineConfig({
  testDir: "tests",
  timeout: 90_000,
  expect: { timeout: 30_000 },
  workers: 1,
  reporter: "list",
  webServer: { command: `vite preview --host 127.0.0.1 --port ${PORT} --strictPort`, port: PORT },
  use: {
    baseURL: `http://127.0.0.1:${PORT}`,
    launchOptions,
  },
});
