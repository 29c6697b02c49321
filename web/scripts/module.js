// The page module comes in three sizes. Most pages load the small one, and change to a larger one only when a figure
// or the reader needs it. The smaller one then hands over its state.
import { FULL, loadPageModule, MIDDLE, SMALL } from "./load.js";

/** @type {import("./runtime.js").Page} */
let current;
/** @type {Uint8Array[]} What a smaller module loaded, as the next one must load it too. */
let packsToHandOver = [];
/** @type {Promise<void> | undefined} */
let upgrading;

/** @param {number} size */
async function construct(size) {
  return new (await loadPageModule(size)).Page();
}

/** @param {Uint8Array} pack */
function keepAndLoad(pack) {
  const number = current.load(pack);
  if (current.handOver) packsToHandOver.push(pack);
  return number;
}

/** @param {Element} host */
function chartOf(host) {
  return host.getAttribute("chart") ?? host.getAttribute("data-chart");
}

/**
 * Whether it is "My query" or its drivers, whose figures the small module cannot change.
 * @param {Element} host
 */
export function isAnswer(host) {
  return host.localName === "wattsheet-estimate" || chartOf(host) === "drivers";
}

/**
 * @param {HTMLElement} host
 * @returns {number} The size of the least module that draws it.
 */
export function sizeToDraw(host) {
  const chart = chartOf(host);
  if (/-(compare|usage|import)$/.test(host.localName) || chart === "compare") return FULL;
  return isAnswer(host) || isFullValue(host) || chart === "history" ? MIDDLE : SMALL;
}

/**
 * @param {HTMLElement} host
 * @returns {number} The size of the least module with which it goes live.
 */
export function sizeToStart(host) {
  // On a site these can wait, as the builder drew all of them, unless their attributes have changed since.
  const canWait = isAnswer(host) || isFullValue(host) || host.localName === "wattsheet-import";
  return canWait && host.dataset.src && !("ready" in host.dataset) ? SMALL : sizeToDraw(host);
}

/**
 * Whether it is a value that asks for more than a table's cell, as `View::is_simple_value` decides.
 * @param {Element} host
 */
function isFullValue(host) {
  const asksMore = (/** @type {Attr} */ { name, value }) =>
    /^(data-)?(over\.|(by|unit|hold|queries|input-tokens)=.|column=.*_(low|high))/.test(`${name}=${value}`);
  return host.localName === "wattsheet-value" && [...host.attributes].some(asksMore);
}

/**
 * Changes to the full module if a smaller one has left anything out, such as a country or another name for an accelerator.
 * @param {Element} [host] An element whose attributes must be understood too.
 * @param {number} [pack] Its runs.
 * @returns {Promise<boolean>} Whether the module has changed.
 */
export async function useFullModuleIfShort(host, pack = 0) {
  if (!current.fellShort(host, pack)) return false;
  await useModule(FULL);
  return true;
}

/**
 * @param {number} size
 * @returns {Promise<import("./runtime.js").Page>} It stays the same object when the module changes.
 */
export async function openPage(size) {
  current = await construct(size);
  return new Proxy(/** @type {import("./runtime.js").Page} */ ({}), {
    get: (_, name) => (name === "load" ? keepAndLoad : Reflect.get(current, name)?.bind(current)),
  });
}

/** @param {number} size */
async function upgrade(size) {
  const larger = await construct(size);
  for (const pack of packsToHandOver) larger.load(pack);
  current.handOver?.(larger);
  // Left to the garbage collector, this could run in a page that was kept for Back, which would then be dropped.
  current.free();
  current = larger;
  if (!larger.handOver) packsToHandOver = [];
}

/**
 * @param {number} size
 * @returns {boolean} Whether the module in use is at least so large. Only the middle one both gives and takes a page.
 */
export function hasSize(size) {
  return size <= (current.handOver ? (current.take ? MIDDLE : SMALL) : FULL);
}

/** @param {number} size */
export async function useModule(size) {
  // A smaller one may be on its way. After a failure, the next call tries again.
  while (!hasSize(size)) await (upgrading ??= upgrade(size).finally(() => (upgrading = undefined)));
}
