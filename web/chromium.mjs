import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

const onPath = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, "chromium"));

const executablePath = process.env.CHROMIUM ?? onPath.find(existsSync);

/** With no path, Playwright takes the browser that it installs. */
export const launchOptions = executablePath ? { executablePath } : {};
