import { defineConfig } from "vite";

export default defineConfig({
  // The site works from any folder of any server.
  base: "./",
  publicDir: "generated/public",
  worker: { format: "es" },
  build: { target: ["chrome123", "firefox120", "safari17.5"] },
});
