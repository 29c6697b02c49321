// Back and Forward show what the reader left, whether or not the browser kept the page whole.
import { chromiumOptions } from "./chromium.js";
import { button, control, expectSeen, seen, slider } from "./reader.js";
import { demoFolder, expect, live, openLive, test as base } from "./support.js";

const REPORT = "reports/dsr1-8k-1k.html";

for (const isCached of [true, false]) {
  // Playwright switches the cache off unless told not to.
  const test = base.extend({
    launchOptions: [{ ...chromiumOptions, ignoreDefaultArgs: isCached ? ["--disable-back-forward-cache"] : [] }, { scope: "worker" }],
  });

  /** Goes back or forward. Playwright's own calls wait for a load, which a kept page never has. */
  async function go(page, steps, path) {
    await page.evaluate((steps) => {
      window.wasLeft = true;
      // Started at once, the navigation can destroy the page before this call has returned.
      setTimeout(() => history.go(steps));
    }, steps);
    await expect.poll(() => page.evaluate(() => location.pathname).catch(() => "")).toBe(`/${path}`);
    await live(page);
    // Only a page that was kept whole still has the mark from when it was left.
    expect(await page.evaluate(() => window.wasLeft ?? false)).toBe(isCached);
  }

  async function follow(page, link) {
    await page.evaluate(() => (window.wasLeft = true));
    await page.locator(`a[href$="${link}"]`).first().click();
    await page.waitForURL((url) => url.pathname.endsWith(link));
    await live(page);
  }

  test.describe(`with the back/forward cache ${isCached ? "on" : "off"}`, () => {
    let home;
    test.beforeEach(async ({ page, serve }) => {
      home = (await serve(demoFolder)).url;
      await openLive(page, home + REPORT);
    });

    test("Back keeps a search, with the newest assumptions, and Forward keeps My query", async ({ page }) => {
      await control(page, "search").fill("sglang");
      await button(page, "series", "h200").click();
      await follow(page, "index.html");
      await slider(page, "utilization").fill("0.5");
      await control(page, "queries").fill("40");
      // A browser does not keep a page that is still loading a module.
      await expect(page.locator("wattsheet-estimate")).toContainText("40 a day");

      await go(page, -1, REPORT);
      await expect(control(page, "utilization")).toHaveValue("0.5");
      await expect(control(page, "search")).toHaveValue("sglang");
      await expect(button(page, "series", "h200")).toHaveAttribute("aria-pressed", "false");
      await expect.poll(() => page.evaluate(() => location.search)).toBe("?utilization=0.5&chart-1.hide=h200&table-1.search=sglang");

      await button(page, "reset").click();
      await go(page, 1, "index.html");
      await expect(control(page, "utilization")).toHaveValue("1");
      await expect(control(page, "queries")).toHaveValue("40");
    });

    test("Back from someone's link shows the reader's own page again", async ({ page }) => {
      await control(page, "power-set").selectOption("tdp");
      await control(page, "frontier").check();
      const before = await seen(page);
      await page.evaluate(() => (window.wasLeft = true));
      await openLive(page, `${home}runs.html?utilization=0.3`);
      await go(page, -1, REPORT);
      await expectSeen(page, before);
      await follow(page, "index.html");
      await expect(page).toHaveURL(`${home}index.html?power-set=tdp`);
    });
  });
}

base("Back and Forward between headings show each entry's own choices", async ({ page, serve }) => {
  await openLive(page, (await serve(demoFolder)).url + REPORT);
  await control(page, "search").fill("sglang");
  const first = await seen(page);
  await page.locator("h2 > a.anchor").first().click();
  await control(page, "search").fill("h200");
  const second = await seen(page);
  await page.goBack();
  await expectSeen(page, first);
  await page.goForward();
  await expectSeen(page, second);
});

base("a link's assumptions go along from a page that is left before it is live, and its selection stays behind", async ({ page, serve }) => {
  const home = (await serve(demoFolder)).url;
  // The runs never come, as on a very slow line.
  await page.route("**/runs-*.js", () => undefined);
  await page.goto(`${home}${REPORT}?utilization=0.5&hardware=b200&table-1.search=sglang`, { waitUntil: "domcontentloaded" });
  await expect(control(page, "utilization")).toBeDisabled();
  await expect(page.locator("wattsheet-value").first()).toHaveCSS("opacity", "0.35");
  await expect(page.getByText("The controls need JavaScript.")).toBeHidden();
  await page.route("**/runs-*.js", (route) => route.continue());
  await page.locator('a[href$="index.html"]').first().click();
  await expect(page).toHaveURL(`${home}index.html?utilization=0.5`);
  await live(page);
  await expect(control(page, "utilization")).toHaveValue("0.5");
  await expect(page.locator("wattsheet-estimate")).toHaveCSS("opacity", "1");
});
