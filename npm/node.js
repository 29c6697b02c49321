// Node cannot fetch a file, so the module is read from disk before index.js would ask for it.

import { readFileSync } from "node:fs";
import { initSync } from "./generated/module.js";

initSync({ module: readFileSync(new URL("generated/module_bg.wasm", import.meta.url)) });

export * from "./index.js";
