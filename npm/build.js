// Fills generated/ with the module that build.rs compiles. `npm pack` runs this first.

import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("..", import.meta.url));
const generated = join(root, "npm", "generated");

if (process.env.WATTSHEET_QUICK_WASM) console.warn("WATTSHEET_QUICK_WASM is set: do not release this package");

const log = execFileSync("cargo", ["build", "--locked", "--message-format=json-render-diagnostics"], {
  cwd: root,
  encoding: "utf8",
  maxBuffer: Infinity,
  stdio: ["ignore", "pipe", "inherit"],
});
const messages = log.trim().split("\n").map((line) => JSON.parse(line));
const binary = messages.find((message) => message.executable && message.target.name === "wattsheet");
const script = messages.find((message) => message.out_dir && message.package_id === binary.package_id);

const built = join(script.out_dir, "npm");
const notices = ["LICENSE-MIT", "LICENSE-APACHE", "CREDITS.md"].map((name) => join(root, name));
mkdirSync(generated, { recursive: true });
for (const file of [join(built, "module_bg.wasm"), ...notices]) copyFileSync(file, join(generated, basename(file)));
writeFileSync(join(generated, "module.js"), `// @ts-nocheck\n${readFileSync(join(built, "module.js"))}`);
