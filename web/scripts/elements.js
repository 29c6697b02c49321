// Defines the custom elements and brings them to life: a site's at once, embeds when the first nears the screen.
import { followHistory, noteArrival, restoreAddress } from "./address.js";
import { fromBase64, FULL, fullStyles, gunzip, helpers, loadPayload } from "./load.js";
import { openPage, sizeToStart, useFullModuleIfShort, useModule } from "./module.js";
import { addChangesBar, attached, connect, drawAll, isSite, showAll } from "./page.js";
import { runtime } from "./runtime.js";

const KINDS = ["table", "chart", "value", "compare", "controls", "estimate", "import", "usage"];
/** Attributes that say nothing about what an element shows. */
const IGNORED_ATTRIBUTES = /^(data-ready|data-failed|data-waiting|class|style|hidden)$/;
/** A pack longer than this goes straight to the full module, as reading it again later would stall the page. */
const LARGE_PACK = 2_000_000;

/** @type {Set<HTMLElement>} */
const waiting = new Set();
/** @type {WeakMap<HTMLElement, import("./page.js").Live>} */
const known = new WeakMap();
/** @type {Map<string, Promise<number>>} */
const packs = new Map();
/** @type {Promise<import("./runtime.js").Page> | undefined} */
let loading;
/** @type {CSSStyleSheet | undefined} */
let sheet;
let sheetText = "";
let nextId = 0;
let hasStarted = false;
let hasRestored = false;

const nearScreen = new IntersectionObserver((entries) => entries.some((entry) => entry.isIntersecting) && start(), {
  rootMargin: "600px",
});
const attributes = new MutationObserver((changes) => {
  for (const { target, attributeName } of changes) {
    if (!IGNORED_ATTRIBUTES.test(attributeName ?? "") && target.isConnected) enlist(/** @type {HTMLElement} */ (target));
  }
});

/** @param {HTMLElement} host */
function enlist(host) {
  waiting.add(host);
  // An embed's static table has none of our styles, and would widen a phone's page until it goes live.
  if (!isSite(host)) for (const table of host.querySelectorAll("table")) table.style.cssText = "display:block;overflow-x:auto";
  if (hasStarted || isSite(host)) start();
  else nearScreen.observe(host);
}

function start() {
  nearScreen.disconnect();
  hasStarted = true;
  // Elements that arrive together go live together.
  if (document.readyState === "loading") document.addEventListener("DOMContentLoaded", goLive);
  else queueMicrotask(goLive);
}

/**
 * @param {HTMLElement} host
 * @param {Promise<import("./runtime.js").Page>} module
 */
function loadPack(host, module) {
  const { src, rest, pack = "" } = host.dataset;
  const key = src ?? pack;
  const load = async () => {
    const [page, base64] = await Promise.all([module, src ? loadPayload(src) : pack]);
    const text = String(base64);
    // If the full module does not load, a smaller one will do.
    if (text.length > LARGE_PACK) await useModule(FULL).catch(() => undefined);
    // A light pack is gzipped.
    const bytes = rest ? new Uint8Array(await gunzip(text)) : fromBase64(text);
    const number = page.load(bytes);
    await useFullModuleIfShort();
    return number;
  };
  const loaded = packs.get(key) ?? load();
  packs.set(key, loaded);
  return loaded;
}

async function goLive() {
  // They were enlisted kind by kind, but "the first figure" means the first on the page.
  const hosts = [...waiting].sort((a, b) => (a.compareDocumentPosition(b) & Node.DOCUMENT_POSITION_FOLLOWING ? -1 : 1));
  waiting.clear();
  if (hosts.length === 0) return;
  if (!hasRestored && hosts.some(isSite)) noteArrival();
  const module = (loading ??= openPage(Math.max(...hosts.map(sizeToStart))));
  const loaded = await Promise.allSettled(
    hosts.map(async (host) => {
      const pack = await loadPack(host, module);
      await useModule(sizeToStart(host));
      await useFullModuleIfShort(host, pack);
      return pack;
    }),
  );
  const failure = loaded.find((pack) => pack.status === "rejected");
  // Half a live page would contradict its other half, so a site goes live whole or not at all.
  const isHeldBack = (/** @type {HTMLElement} */ host) => failure && isSite(host);
  const page = await module.catch(() => undefined);
  const ready = hosts.filter((host, index) => {
    const pack = loaded[index];
    if (page && pack.status === "fulfilled" && !isHeldBack(host)) return host.isConnected && attach(page, host, pack.value);
    return explainFailure(host, (pack.status === "rejected" ? pack : failure)?.reason);
  });
  if (!page) return;
  if (!hasRestored && ready.some(isSite)) {
    hasRestored = true;
    await restoreAddress(page);
    followHistory(page, () => showAll(page));
    addChangesBar(page);
  }
  showAll(page);
  for (const host of ready) host.setAttribute("data-ready", "");
}

/**
 * @param {import("./runtime.js").Page} page
 * @param {HTMLElement} host
 * @param {number} pack
 */
function attach(page, host, pack) {
  let live = known.get(host);
  if (!live) {
    live = { id: nextId++, host, root: isSite(host) ? host : enterShadow(host), files: [] };
    known.set(host, live);
    connect(page, live);
  }
  attached.add(live);
  page.attach(live.id, host, live.root, pack);
  if (host.dataset.rest) helpers.offerRest(page, host, pack, loadEveryRun, () => drawAll(page));
  return true;
}

/**
 * Only the full module takes a whole pack in a light one's place.
 * @param {string} url
 */
async function loadEveryRun(url) {
  const [base64] = await Promise.all([loadPayload(url), useModule(FULL)]);
  return fromBase64(base64);
}

/** @param {HTMLElement} host */
function enterShadow(host) {
  sheet ??= new CSSStyleSheet();
  const styles = runtime.styles + fullStyles;
  if (styles !== sheetText) sheet.replaceSync((sheetText = styles));
  const shadow = host.attachShadow({ mode: "open" });
  shadow.adoptedStyleSheets = [sheet];
  // On a wattsheet site, the script carries no styles, as the page links them.
  const linked = runtime.styles ? null : document.querySelector('link[href*="wattsheet/elements-"]');
  if (linked) shadow.append(linked.cloneNode());
  host.replaceChildren();
  return shadow.appendChild(document.createElement(host.localName === "wattsheet-value" ? "span" : "div"));
}

/**
 * @param {HTMLElement} host
 * @param {unknown} reason
 */
function explainFailure(host, reason) {
  const isBlocked = reason instanceof Error && reason.name === "CompileError";
  const cause = isBlocked ? "WebAssembly could not start" : reason instanceof Error ? reason.message : reason;
  host.setAttribute("data-failed", "");
  if (host.localName === "wattsheet-controls") {
    const status = host.querySelector(".ws-status") ?? host.appendChild(document.createElement("p"));
    status.classList.add("ws-status");
    status.textContent = `The controls are off: ${cause}. The figures are the author's.`;
  }
  return false;
}

class WattsheetElement extends HTMLElement {
  connectedCallback() {
    // Release 0.1 gave a value its site's query, and showed a benchmark's figure all the same.
    if (this.matches("wattsheet-value[data-pack]:not([data-reads-query], :empty)")) {
      for (const key of ["input-tokens", "queries"]) this.removeAttribute(key);
    }
    attributes.observe(this, { attributes: true });
    enlist(this);
  }

  disconnectedCallback() {
    waiting.delete(this);
    nearScreen.unobserve(this);
    const live = known.get(this);
    if (!live || !attached.delete(live)) return;
    void loading?.then((page) => {
      if (!attached.has(live)) page.detach(live.id);
      drawAll(page);
    });
  }
}

// The first script on a page defines the elements, whatever release the others are from.
for (const name of KINDS.map((kind) => `wattsheet-${kind}`)) {
  if (!customElements.get(name)) customElements.define(name, class extends WattsheetElement {});
}
