// Times a change of kW on the largest report page of two built sites: node bench/browser.js SMALL LARGE
// and typing in "My query" on the smaller one's front page.
// Script is the input event's handlers; paint is from that event until the next frame is drawn.
import { chromium } from "@playwright/test";
import { readdirSync, statSync } from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { chromiumOptions } from "../tests/browser/chromium.js";

const CHANGES = 21;
const TARGETS = [
  { runs: "10,000", script: 16, paint: 50 },
  { runs: "100,000", script: Infinity, paint: 100 },
];
const TYPING_PAINT = 50;

/** @param {number[]} values */
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/**
 * Runs in the page.
 * @param {{changes: number, name: string, first: number, step: number}} field Its name, and the values to give it.
 */
async function timeChanges({ changes, name, first, step }) {
  const input = /** @type {HTMLInputElement} */ (document.querySelector(`input[name="${name}"]`));
  const painted = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  const times = [];
  for (let change = 0; change < changes; change++) {
    await new Promise((resolve) => setTimeout(resolve, 500));
    const before = document.querySelector("main")?.innerHTML;
    input.value = String(first + change * step);
    const start = performance.now();
    input.dispatchEvent(new Event("input", { bubbles: true }));
    const script = performance.now() - start;
    await painted();
    times.push({ script, paint: performance.now() - start });
    if (document.querySelector("main")?.innerHTML === before) throw new Error("the page did not change");
  }
  return times;
}

/**
 * @param {import("@playwright/test").Browser} browser
 * @param {string} file
 */
async function measure(browser, file) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 900 } });
  const start = performance.now();
  await page.goto(pathToFileURL(file).href);
  await page.waitForSelector("wattsheet-table[data-ready]", { timeout: 120_000 });
  const live = performance.now() - start;
  // The last chart's foot and the table's head share the screen, so both are drawn at once.
  await page.locator("wattsheet-table").last().evaluate((table) => scrollBy(0, table.getBoundingClientRect().top - 450));
  const rows = (await page.locator("wattsheet-table .ws-count [role=status]").last().textContent()) ?? "";
  const times = await page.evaluate(timeChanges, { changes: CHANGES, name: "kw.b200", first: 1.1, step: 0.05 });
  await page.close();
  return { live, rows, script: median(times.map((time) => time.script)), paint: median(times.map((time) => time.paint)) };
}

/**
 * @param {import("@playwright/test").Browser} browser
 * @param {string} site
 */
async function measureTyping(browser, site) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 900 } });
  await page.goto(pathToFileURL(path.join(site, "index.html")).href);
  const query = page.locator("wattsheet-estimate[data-ready]");
  await query.getByText("Each accelerator").click({ timeout: 120_000 });
  // The first change waits for the middle module, and makes the fits.
  await query.getByLabel("Tokens in").fill("1999");
  await query.getByText("1,999 tokens in").waitFor();
  const times = await page.evaluate(timeChanges, { changes: CHANGES, name: "input-tokens", first: 2000, step: 137 });
  await page.close();
  const [script, paint] = [median(times.map((time) => time.script)), median(times.map((time) => time.paint))];
  const figures = `${script.toFixed(1)} ms of script, ${paint.toFixed(1)} ms to paint`;
  console.log(`  ${TARGETS[0].runs} runs, typing in My query: ${figures}${paint <= TYPING_PAINT ? "" : "  MISSED"}`);
  if (paint > TYPING_PAINT) process.exitCode = 1;
}

const browser = await chromium.launch(chromiumOptions);
for (const [index, site] of process.argv.slice(2).entries()) {
  const reports = readdirSync(path.join(site, "reports")).map((name) => path.join(site, "reports", name));
  const largest = reports.filter((file) => file.endsWith(".csv")).sort((a, b) => statSync(b).size - statSync(a).size)[0];
  for (const file of [largest.replace(/csv$/, "html"), path.join(site, "index.html")]) {
    const { live, rows, script, paint } = await measure(browser, file);
    const target = TARGETS[index];
    const isMet = script <= target.script && paint <= target.paint;
    const figures = `${script.toFixed(1)} ms of script, ${paint.toFixed(1)} ms to paint, live after ${live.toFixed(0)} ms`;
    console.log(`  ${target.runs} runs, ${path.relative(site, file)} (${rows}): ${figures}${isMet ? "" : "  MISSED"}`);
    if (!isMet) process.exitCode = 1;
  }
}
await measureTyping(browser, process.argv[2]);
await browser.close();
