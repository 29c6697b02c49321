// A larger module takes the page over from a smaller one, as the reader left it.
import { demoFolder, expect, openLive, test } from "./support.js";

const REPORT = "reports/dsr1-1k-1k.html";
const MIDDLE_MODULE = /page-middle-/;
const FULL_MODULE = /page-full-/;
const ELEMENTS = ["table", "chart", "value", "controls", "estimate", "import"].map((kind) => `wattsheet-${kind}`).join(",");

let site;
test.beforeEach(async ({ serve }) => {
  site = await serve(demoFolder);
});

const hasFullModule = () => site.requests.some((name) => FULL_MODULE.test(name));
const firstRowButton = (page) => page.locator("tr[data-run] button").first();
const unfoldRows = (page) => firstRowButton(page).evaluate((button) => (button.closest("details").open = true));

/** Keeps a module from loading until the function that this gives is called. */
async function holdBack(page, module) {
  let release;
  const held = new Promise((resolve) => (release = resolve));
  await page.route(module, (route) => held.then(() => route.continue()));
  return release;
}

/** Opens a row, which only the full module can do, and closes it again. Every element is redrawn. */
async function handOver(page) {
  expect(hasFullModule()).toBe(false);
  await firstRowButton(page).click();
  await expect(page.locator(".ws-sum")).toHaveCount(1);
  await firstRowButton(page).click();
  await expect(page.locator(".ws-sum")).toHaveCount(0);
}

/** The address, and what every element shows. */
async function seen(page) {
  const html = await page.locator(ELEMENTS).evaluateAll((elements) => elements.map((element) => element.innerHTML));
  return { address: page.url(), html };
}

test("a report keeps its keys, entries, legend, notices and address", async ({ page }) => {
  await openLive(page, `${site.url}${REPORT}?colour=red`);
  await page.getByLabel("Search the rows").fill("b200");
  await page.getByRole("button", { name: "Time to answer" }).click();
  await page.locator(".ws-legend").getByRole("button", { name: "h200" }).click();
  await page.fill('input[name="kw.b200"]', "1,50");
  await page.fill('input[name="utilization"]', "40");
  await page.locator('input[name="utilization"]').blur();
  await expect(page.locator(".ws-announce")).toContainText("is now");
  const before = await seen(page);
  for (const shown of ["Ignored in the link", 'value="1.5"', "for 40% write 0.4", 'aria-pressed="false"']) {
    expect(before.html.join()).toContain(shown);
  }
  expect(before.address).toMatch(/\?kw\.b200=1\.5&chart-1\.hide=h200&table-1\.search=b200&table-1\.sort=e2el_s$/);

  await handOver(page);
  expect(await seen(page)).toEqual(before);
});

test("an edit goes on through the hand-over, and can still be undone", async ({ page }) => {
  const release = await holdBack(page, FULL_MODULE);
  await openLive(page, `${site.url}${REPORT}?grid=FRA`);
  await page.getByText("More assumptions").click();
  await page.locator('input[name="grid"]').selectText();
  await page.keyboard.type("Austria");
  await expect(page).toHaveURL(/grid=FRA$/);
  release();
  await expect(page).toHaveURL(/grid=Austria$/);
  await page.keyboard.press("Escape");
  await expect(page).toHaveURL(/grid=FRA$/);
});

test("a long table keeps the rows that it shows", async ({ page }) => {
  await openLive(page, `${site.url}runs.html`);
  await page.getByRole("button", { name: "Show more" }).click();
  await handOver(page);
  await expect(page.locator("tr[data-run]")).toHaveCount(300);
});

test("a thousand changes leave no more to hand over than one", async ({ page }) => {
  // Counts the calls into any module that is started once `calls` exists.
  await page.addInitScript(() => {
    const instantiate = WebAssembly.instantiate;
    WebAssembly.instantiate = async (...values) => {
      const started = await instantiate(...values);
      if (window.calls === undefined) return started;
      const counted = (call) => (...values) => (window.calls++, call(...values));
      const wrap = ([name, value]) => [name, name.startsWith("page_") ? counted(value) : value];
      return { ...started, instance: { exports: Object.fromEntries(Object.entries(started.instance.exports).map(wrap)) } };
    };
  });
  const callsAfter = async (changes) => {
    await openLive(page, `${site.url}reports/gptoss-1k-1k.html?limit=1`);
    await page.locator(".ws-legend button").evaluateAll((buttons) => buttons.forEach((button) => button.click()));
    await page.locator('input[data-key="utilization"]').evaluate((slider, changes) => {
      for (let change = changes; change > 0; change--) {
        slider.value = change % 2 ? "0.5" : "0.6";
        slider.dispatchEvent(new Event("input", { bubbles: true }));
      }
    }, changes);
    await expect(page.locator(".ws-announce")).toContainText("is now");
    // The count is taken as the row opens, before any timer can add to it.
    return firstRowButton(page).evaluate(async (button) => {
      window.calls = 0;
      const opened = new Promise((resolve) => new MutationObserver(resolve).observe(button.closest("tbody"), { childList: true }));
      button.click();
      await opened;
      return window.calls;
    });
  };
  const few = await callsAfter(1);
  expect(few).toBeGreaterThan(0);
  expect(await callsAfter(1001)).toBe(few);
});

test("a row says why it cannot open without the full module, and opens once that loads", async ({ page, errors }) => {
  await openLive(page, site.url + REPORT);
  await page.route(FULL_MODULE, (route) => route.abort(), { times: 1 });
  await firstRowButton(page).click();
  await expect(page.locator("wattsheet-table .ws-notice")).toContainText("did not load");
  await page.fill('input[name="kw.b200"]', "1.5");
  await expect(page.locator("wattsheet-controls")).toContainText("B200 1.5 (given)");

  await firstRowButton(page).click();
  await expect(page.locator(".ws-sum")).toContainText("per GPU at the facility");
  expect(errors.splice(0).filter((error) => !error.startsWith("Failed to load resource"))).toEqual([]);
});

test("the front page follows a slider without the middle module, and My query once that has loaded", async ({ page }) => {
  const release = await holdBack(page, MIDDLE_MODULE);
  await openLive(page, `${site.url}index.html`);
  const figures = page.locator(".ws-value, .ws-panels, wattsheet-table tbody");
  const answer = page.locator("wattsheet-estimate .ws-lead");
  const [before, authors] = [await figures.allTextContents(), await answer.textContent()];
  await page.locator('input[data-key="utilization"]').fill("0.5");
  (await figures.allTextContents()).forEach((text, index) => expect(text).not.toBe(before[index]));
  await expect(page.locator('wattsheet-estimate [aria-busy="true"]')).toContainText(authors);

  release();
  await expect(answer).not.toHaveText(authors);
  await expect(page.locator("[aria-busy]")).toHaveCount(0);
  expect(hasFullModule()).toBe(false);
});

test("My query keeps what is typed before the middle module comes, and follows a link", async ({ page }) => {
  await openLive(page, `${site.url}index.html`);
  expect(site.requests.filter((name) => MIDDLE_MODULE.test(name))).toEqual([]);
  const caption = page.locator("wattsheet-estimate .ws-scope");
  await page.getByLabel("Tokens out").fill("3000");
  await expect(caption).toContainText("3,000 out");
  await page.reload();
  await expect(caption).toContainText("3,000 out");
});

test("My query shows no stale figure if the middle module does not load", async ({ page, errors }) => {
  await page.route(MIDDLE_MODULE, (route) => route.abort());
  await openLive(page, `${site.url}index.html?utilization=0.5`);
  const query = page.locator("wattsheet-estimate");
  await expect(query.locator(".ws-lead")).toContainText("did not load");
  await expect(query.getByText("Each accelerator")).toBeHidden();

  await page.unroute(MIDDLE_MODULE);
  await page.locator('input[data-key="utilization"]').fill("0.6");
  await expect(query.locator(".ws-lead")).toContainText("takes about");
  expect(errors.splice(0).filter((error) => !error.startsWith("Failed to load resource"))).toEqual([]);
});

test("the front page shows the same under the middle module and the full one", async ({ page }) => {
  await openLive(page, `${site.url}index.html?power-set=tdp&grid=FRA`);
  await unfoldRows(page);
  await page.locator('input[data-key="utilization"]').fill("0.5");
  await page.getByLabel("Tokens out").fill("3000");
  await expect(page.locator("wattsheet-estimate .ws-scope")).toContainText("3,000 out");
  await page.locator('wattsheet-estimate select[name="grid"]').selectOption({ label: "Kenya" });
  await expect(page.locator("wattsheet-estimate .ws-likeness")).toContainText("Kenya");
  const before = await seen(page);
  await handOver(page);
  expect(await seen(page)).toEqual(before);
});

test("a row that is opened while the middle module is on its way gets the full one", async ({ page }) => {
  const release = await holdBack(page, MIDDLE_MODULE);
  await openLive(page, `${site.url}index.html`);
  await page.locator('input[data-key="utilization"]').fill("0.5");
  await unfoldRows(page);
  await firstRowButton(page).click();
  release();
  await expect(page.locator(".ws-sum")).toHaveCount(1);
  await expect(page.locator("[aria-busy]")).toHaveCount(0);
  await expect(page.locator("wattsheet-estimate .ws-was")).toContainText("with the author's assumptions");
});

test("a page with very many runs gives them to the full module alone", async ({ page, folder, serve }) => {
  const lines = Array.from({ length: 50_000 }, (_, run) => `m,h200,1024,1024,${100.1 + run / 10},${1.1 + (run % 97)}`);
  folder.write("many.csv", ["model,hardware,isl,osl,total_tok_s_per_gpu,speed", ...lines].join("\n"));
  // Such a table has no light pack.
  folder.run(["build", "many.csv", "--sort=wh_half,speed", "--out", "site"]);
  site = await serve(folder.path("site"));
  await openLive(page, `${site.url}runs.html`);
  expect(hasFullModule()).toBe(true);
});
