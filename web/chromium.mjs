import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

const onPath = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, "chromium"));

/** With none, Playwright takes the one that it installs. */
export const executablePath = process.env.CHROMIUM ?? onPath.find(existsSync);
