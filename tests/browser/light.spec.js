// A page with many runs starts with a light pack, and fetches the rest only when the reader asks for what needs them.
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { cliRows, data, expect, live, openLive, pageRows, test, wattsheet } from "./support.js";

const NIGHTS = 60;
const firstTable = (page) => page.locator("wattsheet-table").first();
const sign = (page) => page.locator(".ws-rest");
let home, runs, site;

/** The demo's runs of one workload on each of many nights, never quite the same. */
function nightlyRuns() {
  let seed = 20251215;
  const nearOne = () => 0.95 + (0.1 * (seed = (seed * 48271) % 2147483647)) / 2147483647;
  const sweep = JSON.parse(readFileSync(data("inferencemax/agg_dsr1_1k1k.json"), "utf8"));
  return Array.from({ length: NIGHTS }, (_, night) => new Date(Date.UTC(2026, 0, 1 + night)).toISOString().slice(0, 10)).flatMap((date) =>
    sweep.map((run) => {
      const pace = nearOne();
      const moved = Object.entries(run).map(([key, value]) => {
        if (/tput_per_gpu$|_intvty$/.test(key)) return [key, value * pace];
        return [key, /_(ttft|tpot|itl|e2el)$/.test(key) ? value / pace : value];
      });
      return { ...Object.fromEntries(moved), date };
    }),
  );
}

test.beforeAll(() => {
  home = mkdtempSync(path.join(tmpdir(), "wattsheet-"));
  [runs, site] = [path.join(home, "nightly.json"), path.join(home, "site")];
  writeFileSync(runs, JSON.stringify(nightlyRuns()));
  wattsheet(["build", runs, "--out", site]);
});
test.afterAll(() => rmSync(home, { recursive: true, force: true }));

const firstRows = (...flags) => cliRows([runs, "--limit", "150", ...flags]);
const wholePacks = (name) => [...readFileSync(path.join(site, name), "utf8").matchAll(/data-rest="[^"]*(runs-\w+\.js)"/g)].map(([, file]) => file);
const hasFetchedRest = (requests, name) => wholePacks(name).some((file) => requests.includes(`/wattsheet/${file}`));
const search = (page) => firstTable(page).getByRole("searchbox");

test("every page follows the assumptions from its light packs, just as it would from all the runs", async ({ page, context, serve }) => {
  const { url, requests } = await serve(site);
  const whole = await context.newPage();
  const wholeUrl = (await serve(site)).url;
  const fullModule = readdirSync(path.join(site, "wattsheet")).find((file) => file.startsWith("page-full-"));
  await whole.route("**/*.html*", async (route) => {
    const html = await (await route.fetch()).text();
    // The other tab has every run, and the full module.
    const body = html.replace(/data-src="[^"]*" data-rest=/g, "data-src=").replace(/<link rel="preload"[^>]*runs-[^>]*>/g, "").replace(/page-middle-\w+\.js/, fullModule);
    await route.fulfill({ body, contentType: "text/html; charset=utf-8" });
  });
  const figures = (tab) => tab.locator("[data-src]").evaluateAll((hosts) => hosts.map((host) => host.innerHTML));

  for (const name of ["index.html", "reports/dsr1-1k-1k.html", "runs.html", "history.html"]) {
    const link = `${name}?utilization=0.37&kw.h200=0.41&power-set=tdp&pue=1.17&grid=310`;
    await openLive(page, url + link);
    await openLive(whole, wholeUrl + link);
    expect(wholePacks(name), name).not.toEqual([]);
    expect(await figures(page), name).toEqual(await figures(whole));
    expect(hasFetchedRest(requests, name), name).toBe(false);
    expect(requests.filter((file) => /page-full-|\.wasm$/.test(file)), name).toEqual([]);
  }
});

test("the front page's figures share one pack of runs", () => {
  expect(new Set(wholePacks("index.html")).size).toBe(1);
});

test("a search waits for the rest under a sign, with the old rows faded", async ({ page, serve }) => {
  const { url, requests } = await serve(site);
  await openLive(page, `${url}runs.html`);
  await page.fill('input[name="kw.mi300x"]', "0.1");
  await expect.poll(() => pageRows(firstTable(page))).toEqual(firstRows("--kw", "mi300x=0.1"));
  await expect(sign(page)).toBeEmpty();
  expect(hasFetchedRest(requests, "runs.html")).toBe(false);

  let letCome;
  const mayCome = new Promise((resolve) => (letCome = resolve));
  await page.route(`**/${wholePacks("runs.html")[0]}`, (route) => mayCome.then(() => route.continue()));
  await search(page).pressSequentially("gb200");
  await expect(sign(page)).toHaveText(/^Loading all [\d,]+ runs/);
  await expect(firstTable(page).locator(".ws-count")).toHaveCSS("opacity", "0.35");
  letCome();
  await expect(sign(page)).toBeEmpty();
  await expect(search(page)).toHaveValue("gb200");
  await expect.poll(() => pageRows(firstTable(page))).toEqual(firstRows("--kw", "mi300x=0.1", "--search", "gb200"));
  await expect(page.locator("[data-waiting]")).toHaveCount(0);
});

test("if the rest fails to come, the page says so, and the reader can go back or try again", async ({ page, serve, errors }) => {
  await openLive(page, `${(await serve(site)).url}runs.html`);
  await page.route("**/runs-*.js", (route) => route.abort());
  await search(page).fill("gb200");
  await expect(sign(page)).toContainText(/This needs all [\d,]+ runs, but runs-\w+\.js did not load/);
  await search(page).fill("");
  await expect(sign(page)).toBeEmpty();
  await expect(page.locator("[data-waiting]")).toHaveCount(0);

  await search(page).fill("gb200");
  await expect(sign(page)).toContainText("did not load");
  await page.unrouteAll();
  await page.getByRole("button", { name: "Try again" }).click();
  await expect.poll(() => pageRows(firstTable(page))).toEqual(firstRows("--search", "gb200"));
  expect(errors.splice(0).filter((error) => !error.startsWith("Failed to load resource"))).toEqual([]);
});

test("a link to another order loads the rest, from disk too", async ({ page }) => {
  await page.goto(`${pathToFileURL(path.join(site, "runs.html")).href}?sort=-speed`);
  await live(page);
  await expect.poll(() => pageRows(firstTable(page))).toEqual(firstRows("--sort=-speed"));
});

test("an export has every run", async ({ page, serve }) => {
  await openLive(page, `${(await serve(site)).url}runs.html`);
  const [download] = await Promise.all([page.waitForEvent("download"), page.getByRole("button", { name: "All rows as CSV" }).click()]);
  const ids = (csv) => csv.trim().split("\n").slice(1).map((line) => line.split(",")[0]);
  expect(ids(readFileSync(await download.path(), "utf8"))).toEqual(ids(wattsheet(["table", runs, "--format", "csv"])));
});
