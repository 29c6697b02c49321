// The page module comes in two sizes. Most pages load the small one, and change to the full one only for
// comparisons, history, exports or a reader's own runs, by telling it everything that the small one was told.
import { loadPageModule } from "./load.js";

const CHANGES = ["load", "attach", "detach", "input", "press", "restore"];

/** @typedef {Record<string, (...values: unknown[]) => unknown>} Methods */

/** @type {Methods} */
let current;
/** @type {[string, unknown[]][] | undefined} Kept only while the small module is in use. */
let journal;
/** @type {Promise<void> | undefined} */
let upgrading;

/** @param {boolean} isFull */
async function construct(isFull) {
  return /** @type {Methods} */ (/** @type {unknown} */ (new (await loadPageModule(isFull)).Page()));
}

/** @param {HTMLElement} host */
export function needsFullModule(host) {
  const chart = host.getAttribute("chart") ?? host.dataset.chart;
  return host.localName === "wattsheet-compare" || chart === "compare" || chart === "history";
}

/**
 * @param {boolean} isFull
 * @returns {Promise<import("./runtime.js").Page>} It stays the same object when the module changes.
 */
export async function openPage(isFull) {
  current = await construct(isFull);
  journal = "takeAway" in current ? undefined : [];
  /** @param {string} name */
  const method = (name) => (/** @type {unknown[]} */ ...values) => {
    const result = current[name](...values);
    if (CHANGES.includes(name)) journal?.push([name, values]);
    return result;
  };
  const page = /** @type {import("./runtime.js").Page} */ ({});
  return new Proxy(page, { get: (_, name) => (name in current ? method(String(name)) : undefined) });
}

export async function useFullModule() {
  if (!journal) return;
  upgrading ??= construct(true).then((full) => {
    for (const [name, values] of journal ?? []) full[name](...values);
    [current, journal] = [full, undefined];
  });
  await upgrading.finally(() => (upgrading = undefined));
}
