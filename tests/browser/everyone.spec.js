// Every demo page works for everyone: no axe-core violation, no sideways scroll, no layout shift.
import { STRICT_POLICY, demoFolder, expect, htmlPages, live, openLive, test, violations } from "./support.js";

const PHONE = { width: 360, height: 740 };
const DESKTOP = { width: 1280, height: 900 };
test.describe.configure({ mode: "parallel", timeout: 300_000 });

const overflow = (page) => page.evaluate(() => document.documentElement.scrollWidth - document.documentElement.clientWidth);
const unfold = (page) => page.locator("details").evaluateAll((folds) => folds.forEach((fold) => (fold.open = true)));

for (const [colorScheme, viewport] of [["light", DESKTOP], ["dark", PHONE]]) {
  test(`axe-core finds nothing on any page: ${colorScheme}, ${viewport.width} px`, async ({ page, serve }) => {
    const { url } = await serve(demoFolder, { headers: { "content-security-policy": STRICT_POLICY } });
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize(viewport);
    for (const name of htmlPages(demoFolder)) {
      await openLive(page, url + name);
      expect.soft(await violations(page), name).toEqual([]);
    }
    await openLive(page, `${url}reports/dsr1-1k-8k.html?utilization=0.5&kw.b200=0.9&nonsense=1`);
    await unfold(page);
    await page.fill('input[name="pue"]', "-1");
    await page.locator("tr[data-run] button").first().click();
    expect(await violations(page), "with everything open and changed").toEqual([]);
  });
}

for (const viewport of [PHONE, DESKTOP]) {
  test(`going live moves nothing, and no page scrolls sideways at ${viewport.width} px`, async ({ page, serve }) => {
    const { url } = await serve(demoFolder);
    await page.setViewportSize(viewport);
    const boxes = () =>
      page.locator("main *:is(h2, table, input, .ws, wattsheet-value)").evaluateAll((nodes) => nodes.map((node) => JSON.stringify(node.getBoundingClientRect())));
    let release;
    await page.route(/page[^/]*\.wasm|page-(middle|full)/, async (route) => route.continue(await release));
    for (const name of htmlPages(demoFolder)) {
      let goLive;
      release = new Promise((resolve) => (goLive = resolve));
      await page.goto(url + name, { waitUntil: "domcontentloaded" });
      await expect(page.locator("[data-ready]")).toHaveCount(0);
      const before = await boxes();
      goLive();
      await live(page);
      expect.soft(await boxes(), name).toEqual(before);
      await unfold(page);
      expect.soft(await overflow(page), name).toBe(0);
    }
  });
}

test("print keeps the figures and assumptions, and drops the toolbars", async ({ page, serve }) => {
  await openLive(page, `${(await serve(demoFolder)).url}reports/dsr1-1k-8k.html`);
  await page.emulateMedia({ media: "print" });
  await expect(page.getByLabel("Search the rows")).toBeHidden();
  await expect(page.locator("wattsheet-controls .ws-caption")).toBeVisible();
  await expect(page.locator("tr[data-run]").last()).toBeVisible();
});

test("a change starts no animation", async ({ page, serve }) => {
  await page.emulateMedia({ reducedMotion: "reduce" });
  await openLive(page, `${(await serve(demoFolder)).url}index.html`);
  await page.fill('input[name="utilization"]', "0.5");
  expect(await page.evaluate(() => document.getAnimations().length)).toBe(0);
});
