// The small module lacks most countries, and a page fetches the full one when one of those is named.
import { cliRows, data, expect, openLive, pageRows, test } from "./support.js";

const runs = data("inferencemax/agg_dsr1_1k8k.json");
const hasFullModule = (site) => site.requests.some((name) => /page-full-/.test(name));
const rowsIn = (grid) => cliRows([runs, "--grid", grid]);

async function serveEmbed(folder, serve, ...flags) {
  const markup = folder.run(["embed", runs, "--out", "blog", ...flags]);
  folder.write("blog/index.html", `<!doctype html><html lang="en"><meta charset="utf-8"><title>Post</title>${markup}`);
  return serve(folder.path("blog"));
}

test("an embed fetches the full module only for a country that needs it", async ({ page, folder, serve }) => {
  for (const [grid, isNeeded] of [["France", false], ["400", false], ["Kenya", true]]) {
    const site = await serveEmbed(folder, serve, "--grid", grid);
    await openLive(page, site.url);
    expect(await pageRows(page.locator("wattsheet-table"))).toEqual(rowsIn(grid));
    expect(hasFullModule(site)).toBe(isNeeded);
  }
});

test("a link's country holds, on the next page too", async ({ page, folder, serve }) => {
  folder.run(["build", runs, "--out", "site"]);
  const site = await serve(folder.path("site"));
  await openLive(page, `${site.url}runs.html?grid=IS&offsite-water=Iceland`);
  await expect(page.locator("wattsheet-controls")).toContainText("28.33 gCO2e per kWh (Iceland, Ember 2023)");
  await expect(page.locator(".ws-notice li")).toHaveCount(0);
  await page.locator('a[href$="index.html"]').first().click();
  await expect(page).toHaveURL(/index\.html\?grid=IS&offsite-water=ISL$/);
});

test("a reader picks from every country, even before the module has come", async ({ page, folder, serve }) => {
  folder.run(["build", runs, "--out", "site"]);
  const site = await serve(folder.path("site"));
  await openLive(page, `${site.url}runs.html`);
  await page.getByText("More assumptions").click();
  const countries = page.locator('input[name="grid"] + datalist option');
  await expect(countries).toHaveCount(24);
  expect(hasFullModule(site)).toBe(false);

  let release;
  const isReleased = new Promise((resolve) => (release = resolve));
  await page.route(/page-full-/, (route) => isReleased.then(() => route.continue()));
  await page.fill('input[name="grid"]', "Kenya");
  release();
  await expect(page.locator("wattsheet-controls")).toContainText("84.83 gCO2e per kWh (Kenya, Ember 2024)");
  await expect(countries).toHaveCount(210);
  await expect(page.locator('input[name="grid"]')).toBeFocused();
  expect(page.url()).toContain("grid=Kenya");
});
