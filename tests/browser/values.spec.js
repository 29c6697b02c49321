// Values that name a winner, compare, estimate or add up, against sums done here from the command line's JSON.
import { demoFolder, expect, openLive, test, wattsheet } from "./support.js";

const ARTICLE = "a-million-a-day.html";
const control = (page, name) => page.locator(`wattsheet-controls [name="${name}"]`);
const UNITS = { Wh: 1, kWh: 1e3, MWh: 1e6, GWh: 1e9, gCO2e: 1, kgCO2e: 1e3, tCO2e: 1e6 };

/** The article's query under `keys`: an estimate for each accelerator, lowest first. */
function estimates(keys) {
  const all = { model: "dsr1", precision: "fp8", "at-speed": 35, "input-tokens": 3000, "output-tokens": 1500, ...keys };
  const flags = Object.entries(all).map(([key, value]) => (key.startsWith("kw.") ? `--kw=${key.slice(3)}=${value}` : `--${key}=${value}`));
  return JSON.parse(wattsheet(["estimate", "--demo", "--format", "json", ...flags])).estimates;
}

function median(rows, field) {
  const values = rows.map((row) => row[field]).sort((a, b) => a - b);
  return (values[Math.floor((values.length - 1) / 2)] + values[Math.floor(values.length / 2)]) / 2;
}

/** What each value of the article should be: numbers in Wh, grams or percent, or a pattern. */
function expected(keys) {
  const rows = estimates(keys);
  const [lowest, highest, middle] = [rows[0], rows.at(-1), median(rows, "wh")];
  const on = (hardware, more = {}) => estimates({ ...keys, hardware, ...more })[0].wh;
  const medianWith = (more) => median(estimates({ ...keys, ...more }), "wh");
  const carbon = (grid) => median(estimates({ ...keys, grid }), "gco2e") * 1e6;
  const newer = (on("b200") / on("h200") - 1) * 100;
  return [
    [middle],
    keys.utilization ? new RegExp(`busy ${keys.utilization * 100}% of the time`) : /busy all the time/,
    keys.equivalent ? /kettle/ : /PS5/,
    [median(rows, "wh_low")],
    [median(rows, "wh_high")],
    new RegExp(`^${lowest.hardware}$`, "i"),
    [lowest.wh],
    new RegExp(`^${highest.hardware}$`, "i"),
    [highest.wh / lowest.wh],
    new RegExp(`^${Math.abs(newer).toFixed(1)}% ${newer < 0 ? "less" : "more"}$`),
    [on("h200", { "input-tokens": 12000 }) / on("h200")],
    [on("h200", { "output-tokens": 6000 }) / on("h200")],
    [(on("b200", { precision: "fp4" }) / on("b200") - 1) * 100],
    [medianWith({ utilization: 0.5 }) / medianWith({ utilization: 1 })],
    [middle * 1e6],
    [lowest.wh * 1e6, highest.wh * 1e6],
    [(highest.wh - lowest.wh) * 1e6],
    [carbon("FRA")],
    [carbon("POL")],
    [carbon(keys.grid ?? "WORLD")],
  ];
}

/** Whether `text` shows `wanted` as closely as its digits can. */
function agrees(text, wanted) {
  if (wanted instanceof RegExp) return wanted.test(text);
  const shown = [...text.matchAll(/(-?\d+(?:\.(\d+))?)(?: (?!to)(\w+))?/g)];
  const isClose = ([, digits, decimals = "", unit], index) =>
    Math.abs(Number(digits) - wanted[index] / (UNITS[unit] ?? 1)) <= 0.5001 * 10 ** -decimals.length;
  return shown.length === wanted.length && shown.every(isClose);
}

async function expectArticle(page, keys) {
  const wanted = expected(keys);
  const disagreements = async () => {
    const texts = await page.locator("main wattsheet-value .ws-value").allTextContents();
    return wanted.flatMap((figure, index) => (agrees(texts[index] ?? "", figure) ? [] : [`${texts[index]} is not ${figure}`]));
  };
  await expect(page.locator("main wattsheet-value")).toHaveCount(wanted.length);
  await expect.poll(disagreements, { timeout: 20_000 }).toEqual([]);
}

test("the article follows a reader's first change, which makes another winner", async ({ page, serve }) => {
  const { url, requests } = await serve(demoFolder);
  await openLive(page, url + ARTICLE);
  await expectArticle(page, {});
  expect(requests.filter((name) => /page-(middle|full)/.test(name))).toEqual([]);

  await control(page, "kw.b200").fill("0.2");
  expect(estimates({ "kw.b200": 0.2 })[0].hardware).not.toBe(estimates({})[0].hardware);
  await expectArticle(page, { "kw.b200": 0.2 });
});

test("the article keeps the loads and countries that it names, under a link's assumptions", async ({ page, serve }) => {
  const keys = { "power-set": "tdp", utilization: 0.25, idle: 0.4, grid: "IND", equivalent: "kettle", "kw.h200": 0.9 };
  await openLive(page, `${(await serve(demoFolder)).url}${ARTICLE}?${new URLSearchParams(keys)}`);
  await expectArticle(page, keys);
});

test("a value that cannot follow the reader does not keep the author's figure", async ({ page, serve, errors }) => {
  await page.route("**/page-middle*", (route) => route.abort());
  await openLive(page, (await serve(demoFolder)).url + ARTICLE);
  await control(page, "utilization").fill("0.5");
  await expect(page.locator("main wattsheet-value").first()).toHaveText("n/a");
  errors.length = 0;
});

test("an embed carries both sides, and takes the same keys as attributes", async ({ page, folder, serve }) => {
  const runs = ["--demo", "--model", "dsr1", "--precision", "fp8", "--workload", "1k/1k", "--at-speed", "35"];
  const wh = (hardware) => JSON.parse(wattsheet(["table", ...runs, "--hardware", hardware, "--format", "json"])).runs[0].wh;
  const embed = (...flags) => folder.run(["embed", ...runs, "--kind", "value", "--hardware", "h200", ...flags, "--out", "."]);
  const ofRelease01 = embed().replace("data-reads-query", 'input-tokens="50" output-tokens="50" queries="9"');
  folder.write("index.html", `<!doctype html><meta charset="utf-8"><p>${embed("--over", "hardware=b200")}<p>${ofRelease01}`);
  await openLive(page, (await serve(folder.path())).url);

  const [value, older] = await page.locator("wattsheet-value").all();
  await expect(value.locator(".ws-value")).toHaveText((wh("h200") / wh("b200")).toFixed(2));
  await value.evaluate((host) => host.setAttribute("as", "percent"));
  await expect(value.locator(".ws-value")).toHaveText(`+${((wh("h200") / wh("b200") - 1) * 100).toFixed(1)}%`);
  await expect(older.locator(".ws-value")).toHaveText(wh("h200").toFixed(2));
  await older.evaluate((host) => host.setAttribute("queries", "1000"));
  await expect(older.locator(".ws-value")).toHaveText(`${wh("h200").toFixed(2)} kWh`);
});
