// The Chromium named by CHROMIUM or found on PATH; without one, Playwright's own.
import { existsSync } from "node:fs";
import path from "node:path";

const folders = (process.env.PATH ?? "").split(path.delimiter);
const onPath = ["chromium", "chromium-browser", "google-chrome"]
  .flatMap((name) => folders.map((folder) => path.join(folder, name)))
  .find((file) => existsSync(file));

export const chromiumOptions = {
  executablePath: process.env.CHROMIUM ?? onPath,
  args: ["--disable-gpu", "--disable-quic"],
};
