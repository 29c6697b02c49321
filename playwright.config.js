import { defineConfig } from "@playwright/test";
import { chromiumOptions } from "./tests/browser/chromium.js";

export default defineConfig({
  testDir: "tests/browser",
  outputDir: "target/browser-results",
  globalSetup: "./tests/browser/build-demo.js",
  forbidOnly: Boolean(process.env.CI),
  reporter: "list",
  timeout: 90_000,
  expect: { timeout: 15_000 },
  workers: 2,
  use: { launchOptions: chromiumOptions },
});
