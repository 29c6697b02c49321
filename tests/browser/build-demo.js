import { rmSync } from "node:fs";
import { demoFolder, wattsheet } from "./support.js";

export default function buildDemo() {
  rmSync(demoFolder, { recursive: true, force: true });
  wattsheet(["build", "--demo", "--out", demoFolder]);
}
