// What pages fetch, and how soon they work: node bench/loading.js DEMO LARGE_SITE...
// It weighs every page of the large sites, and times the demo's front page on a slow phone.
import { chromium } from "@playwright/test";
import { readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import path from "node:path";
import { gzipSync } from "node:zlib";
import { chromiumOptions } from "../tests/browser/chromium.js";

const MOST_KB = 500;
const MOST_SECONDS = 3;
const LOADS = 5;
const PHONE = { width: 390, height: 844 };
/** With the round trip of Lighthouse's "slow 4G". */
const SLOW_NETWORK = { offline: false, latency: 150, downloadThroughput: 1.6e6 / 8, uploadThroughput: 0.75e6 / 8 };
const CPU_SLOWDOWN = 4;
const HEADLINE = "wattsheet-estimate .ws-lead";
const FIGURES = "wattsheet-table tbody, wattsheet-chart .ws-panels, wattsheet-value";
/** @type {Record<string, string>} */
const TYPES = { ".html": "text/html; charset=utf-8", ".js": "text/javascript", ".css": "text/css", ".wasm": "application/wasm", ".svg": "image/svg+xml" };

/**
 * A loopback server that gzips as a static host does, and counts what it sends.
 * @param {string} folder
 */
async function serve(folder) {
  const zipped = new Map();
  const sent = { bytes: 0 };
  const server = createServer((request, response) => {
    const file = path.join(folder, decodeURIComponent(new URL(request.url ?? "", "http://localhost").pathname));
    try {
      if (!zipped.has(file)) zipped.set(file, gzipSync(readFileSync(file)));
    } catch {
      return void response.writeHead(404).end();
    }
    sent.bytes += zipped.get(file).length;
    response.writeHead(200, { "content-type": TYPES[path.extname(file)] ?? "text/plain", "content-encoding": "gzip" });
    response.end(zipped.get(file));
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", () => resolve(undefined)));
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  return { url: `http://127.0.0.1:${port}/`, sent, close: () => server.close().closeAllConnections() };
}

/**
 * Runs in the page, from its start. It moves the utilization slider as soon as that is on, and `window.works` then
 * gives the time at which the figures have followed and are painted, and how far the page had shifted before.
 * @param {string} figures Selects them.
 */
function moveSliderAtOnce(figures) {
  let shift = 0;
  const shifts = new PerformanceObserver((list) => list.getEntries().forEach((entry) => (shift += Reflect.get(entry, "value"))));
  shifts.observe({ type: "layout-shift", buffered: true });
  const painted = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  const findSlider = () => document.querySelector('input[type="range"][data-key="utilization"]:enabled');
  const shown = () => [...document.querySelectorAll(figures)].map((figure) => figure.textContent).join();
  async function works() {
    while (!findSlider()) await new Promise((resolve) => setTimeout(resolve, 20));
    await painted();
    shifts.takeRecords().forEach((entry) => (shift += Reflect.get(entry, "value")));
    shifts.disconnect();
    const [slider, before] = [/** @type {HTMLInputElement} */ (findSlider()), shown()];
    slider.value = "0.5";
    slider.dispatchEvent(new Event("input", { bubbles: true }));
    while (shown() === before || document.querySelector("[data-waiting]")) await painted();
    await painted();
    return { seconds: performance.now() / 1000, shift };
  }
  Reflect.set(window, "works", works());
}

/** @param {import("@playwright/test").Page} page */
const works = (page) => page.evaluate(() => /** @type {Promise<{seconds: number, shift: number}>} */ (Reflect.get(window, "works")));

/**
 * @param {string} text
 * @param {boolean} isMet
 */
function report(text, isMet) {
  console.log(`  ${text}${isMet ? "" : "  MISSED"}`);
  if (!isMet) process.exitCode = 1;
}

/**
 * @param {import("@playwright/test").Browser} browser
 * @param {string} site
 */
async function weighPages(browser, site) {
  const server = await serve(site);
  const weights = [];
  for (const name of readdirSync(site, { recursive: true, encoding: "utf8" }).filter((name) => name.endsWith(".html"))) {
    const page = await browser.newPage();
    await page.addInitScript(moveSliderAtOnce, `${HEADLINE}, ${FIGURES}`);
    server.sent.bytes = 0;
    await page.goto(server.url + name, { timeout: 120_000 });
    if (await page.locator("wattsheet-controls").count()) await works(page);
    // Whatever the page goes on to fetch by itself counts too.
    await page.waitForLoadState("networkidle");
    weights.push({ name, kb: Math.round(server.sent.bytes / 1000) });
    await page.close();
  }
  server.close();
  weights.sort((a, b) => b.kb - a.kb);
  const list = weights.map(({ name, kb }) => `${name} ${kb}`).join(", ");
  report(`${path.basename(site)}, gzipped KB until a slider works (target ${MOST_KB}): ${list}`, weights[0].kb <= MOST_KB);
}

/**
 * @param {import("@playwright/test").Browser} browser
 * @param {string} site
 * @param {string} what
 * @param {string} selector Selects the figures that must follow.
 */
async function timeFrontPage(browser, site, what, selector) {
  const server = await serve(site);
  const loads = [];
  // The first load only has the server gzip its files.
  for (let load = 0; load <= LOADS; load++) {
    const page = await browser.newPage({ viewport: PHONE });
    const devTools = await page.context().newCDPSession(page);
    await devTools.send("Network.enable");
    await devTools.send("Network.emulateNetworkConditions", SLOW_NETWORK);
    await devTools.send("Emulation.setCPUThrottlingRate", { rate: CPU_SLOWDOWN });
    await page.addInitScript(moveSliderAtOnce, selector);
    server.sent.bytes = 0;
    await page.goto(`${server.url}index.html`, { waitUntil: "commit" });
    const figures = await works(page);
    if (load > 0) loads.push(figures);
    await page.close();
  }
  server.close();
  const { seconds } = loads.toSorted((a, b) => a.seconds - b.seconds)[LOADS >> 1];
  const shift = Math.max(...loads.map((load) => load.shift));
  const figures = `${seconds.toFixed(2)} s (target ${MOST_SECONDS}), ${Math.round(server.sent.bytes / 1000)} KB, layout shift ${shift}`;
  report(`${what} a slider, on a slow phone: ${figures}`, seconds <= MOST_SECONDS && shift === 0);
}

const browser = await chromium.launch(chromiumOptions);
const [demo, ...largeSites] = process.argv.slice(2);
await timeFrontPage(browser, demo, "the demo's charts and numbers in prose follow", FIGURES);
// It needs the middle module.
await timeFrontPage(browser, demo, "its headline follows", HEADLINE);
for (const site of largeSites) await weighPages(browser, site);
await browser.close();
