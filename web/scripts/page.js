// Connects one live element's events to the module, and redraws what they changed.
import { pageUrl, saveAddress } from "./address.js";
import { FULL, helpers, loadReaders, MIDDLE, scriptUrl } from "./load.js";
import { hasSize, isAnswer, sizeToDraw, useFullModuleIfShort, useModule } from "./module.js";
import { connectTips } from "./tips.js";

/**
 * @typedef {object} Live
 * @property {number} id Its number in the module.
 * @property {HTMLElement} host The custom element.
 * @property {HTMLElement} root What the module draws in.
 * @property {File[]} files The reader's own results.
 */

/** A dragged slider has come to rest after this many milliseconds. */
const SETTLE = 150;
const SHARES = ["link", "markdown", "command", "embed", "csv", "json", "svg", "png"];
/** The keys that may name a place. */
const PLACE_KEYS = ["grid", "offsite-water"];

/** @type {Set<Live>} */
export const attached = new Set();
/** @type {ReturnType<typeof setTimeout> | undefined} */
let settling;
/** @type {HTMLElement | undefined} */
let changesBar;

/** @param {Element} host */
export function isSite(host) {
  return host.hasAttribute("data-src");
}

/** @param {import("./runtime.js").Page} page */
export function drawAll(page) {
  for (const { id } of attached) page.draw(id);
  if (changesBar) page.drawChanges(changesBar);
}

/**
 * Draws a page whose state came from its attributes and address.
 * @param {import("./runtime.js").Page} page
 */
export function showAll(page) {
  drawAll(page);
  if (page.address()) void updateEstimates(page);
  // The full module says more where a figure cannot show, and draws the rows that an embed has open.
  useFullModuleIfShort().then((hasChanged) => hasChanged && drawAll(page), () => undefined);
}

/**
 * The bar stays in view at the foot of a site's page, while that differs from the author's.
 * @param {import("./runtime.js").Page} page
 */
export function addChangesBar(page) {
  changesBar = document.body.appendChild(document.createElement("div"));
  changesBar.className = "ws ws-changes";
  changesBar.addEventListener("click", ({ target }) => {
    if (!(target instanceof HTMLButtonElement)) return;
    page.restore([], "");
    saveAddress(page);
    showAll(page);
  });
}

/**
 * The small module draws no estimate. The author's must not stand among the reader's figures, so they fade until the
 * middle module has loaded, and go if it does not.
 * @param {import("./runtime.js").Page} page
 */
async function updateEstimates(page) {
  const behind = hasSize(MIDDLE) ? [] : [...attached].filter(({ host }) => sizeToDraw(host) === MIDDLE);
  if (behind.length === 0) return;
  for (const { root } of behind) root.firstElementChild?.setAttribute("aria-busy", "true");
  const failure = await useModule(MIDDLE).catch((/** @type {Error} */ error) => error);
  if (!failure) return showAll(page);
  for (const live of behind) {
    if (!isAnswer(live.host)) live.root.firstElementChild?.replaceChildren("n/a");
    else live.root.firstElementChild?.setAttribute("aria-busy", "false");
    sayUnavailable(live, ".ws-lead, .ws-drivers", failure);
  }
}

/** @param {Live} live */
function isOnScreen({ host }) {
  // What is folded away has a place too, and asking for it would have the browser lay it out.
  if (host.closest("details:not([open])")) return false;
  const { top, bottom } = host.getBoundingClientRect();
  return bottom >= 0 && top <= innerHeight;
}

/**
 * With many runs, what is off the screen waits until the reader's hand is still.
 * @param {import("./runtime.js").Page} page
 * @param {Live} source
 */
function drawOnScreen(page, source) {
  const others = [...attached].filter((live) => live !== source && isOnScreen(live));
  // Rows may shrink and bring more into view, so half a screen more is drawn.
  const isFarBelow = (/** @type {Element} */ row) => row.getBoundingClientRect().top > 1.5 * innerHeight;
  const rows = others.map(({ root }) => [...root.querySelectorAll("tr[data-run]")].findIndex(isFarBelow));
  page.draw(source.id);
  others.forEach(({ id }, index) => page.drawInView(id, rows[index] > 0 ? rows[index] : undefined));
}

/**
 * @param {import("./runtime.js").Page} page
 * @param {Live} source
 * @param {boolean} isDrag Whether more changes are likely to follow at once.
 */
function refresh(page, source, isDrag) {
  if (page.isLarge()) drawOnScreen(page, source);
  else drawAll(page);
  void updateEstimates(page);
  if (isSite(source.host)) saveAddress(page, isDrag ? SETTLE : 0);
  clearTimeout(settling);
  settling = setTimeout(() => {
    page.announce(source.id);
    drawAll(page);
  }, SETTLE);
  // If the full module does not load, what a smaller one made of the change stands.
  useFullModuleIfShort().then((hasChanged) => hasChanged && refresh(page, source, false), () => undefined);
}

/**
 * @param {import("./runtime.js").Page} page
 * @param {Live} live
 * @param {HTMLInputElement} control
 */
function takeInput(page, live, control) {
  const { id } = live;
  const { name, value, type, dataset } = control;
  if (type === "file") return void chooseFiles(page, live, control.files);
  if ("free" in dataset || !(name || dataset.key)) return;
  if (dataset.key) page.press(id, "set", `${dataset.key}=${value}`);
  else if (name === "columns") page.press(id, "column", value);
  else page.input(id, name, type === "checkbox" ? String(control.checked) : value);
  // Only a box is edited key by key. Any other control's change is whole.
  if (!isBox(control)) page.press(id, "leave", "");
  refresh(page, live, type === "range");
}

/**
 * @param {EventTarget | null} target
 * @returns {boolean} Whether it is a box in which a key's value is typed.
 */
function isBox(target) {
  return target instanceof HTMLInputElement && /text|search/.test(target.type) && !("free" in target.dataset);
}

/**
 * Tells the module where an edit ends: on leaving the box, with Enter or Escape, or as its whole text is replaced.
 * @param {import("./runtime.js").Page} page
 * @param {Live} live
 */
function connectBoxes(page, live) {
  const { id, root } = live;
  const leave = () => {
    page.press(id, "leave", "");
    page.draw(id);
  };
  /**
   * @template {keyof HTMLElementEventMap} Type
   * @param {Type} type
   * @param {(box: HTMLInputElement, event: HTMLElementEventMap[Type]) => unknown} handle
   */
  const listen = (type, handle) =>
    root.addEventListener(type, (event) => isBox(event.target) && handle(/** @type {HTMLInputElement} */ (event.target), event));
  // A redraw that removes the box ends its focus too, and the module cannot be called until that is over.
  listen("focusout", () => queueMicrotask(leave));
  listen("beforeinput", (box) => box.value && box.selectionStart === 0 && box.selectionEnd === box.value.length && page.press(id, "leave", ""));
  listen("keydown", (box, { key, isComposing }) => {
    if (isComposing) return;
    if (key === "Enter" && box.ariaInvalid !== "true") leave();
    // A browser empties a search box by itself.
    if (key === "Escape" && box.type === "text") void press(page, live, "escape", box.name);
  });
}

/**
 * The small module lacks most countries, so the full one is fetched as the reader comes to the box, to list them.
 * @param {import("./runtime.js").Page} page
 * @param {Live} live
 * @param {HTMLInputElement} control
 */
async function offerEveryCountry(page, live, control) {
  if (!isBox(control) || !PLACE_KEYS.includes(control.name) || !(await hasFullModule(live, ".ws-notice"))) return;
  if (!control.matches(":focus")) return;
  page.input(live.id, control.name, control.value);
  page.draw(live.id);
}

/**
 * @param {import("./runtime.js").Page} page
 * @param {Live} live
 * @param {FileList | null} files
 */
async function chooseFiles(page, live, files) {
  live.files = [...(files ?? [])];
  if (!(await hasFullModule(live, ".ws-message"))) return;
  page.chooseFiles(live.id, live.files.map((file) => file.name));
  page.draw(live.id);
  if (live.files.length > 0) await press(page, live, "read", "");
}

/**
 * @param {Live} live
 * @param {string} status Selects where the element says it.
 * @param {Error} failure
 */
function sayUnavailable(live, status, failure) {
  live.root.querySelector(status)?.replaceChildren(`This is not available: ${failure.message}.`);
}

/**
 * @param {Live} live
 * @param {string} status Selects where the element reports a failure.
 */
async function hasFullModule(live, status) {
  const failure = await useModule(FULL).catch((/** @type {Error} */ error) => error);
  if (failure) sayUnavailable(live, status, failure);
  return !failure;
}

/**
 * @param {import("./runtime.js").Page} page
 * @param {Live} live
 * @param {string} action
 */
async function share(page, live, action) {
  const { id, host, root } = live;
  if (!(await hasFullModule(live, ".ws-copied"))) return;
  const method = host.dataset.method ? new URL(host.dataset.method, document.baseURI).href : "";
  const take = () => page.takeAway(id, action, pageUrl(), isSite(host) ? new URL("embed.js", scriptUrl).href : "", method);
  const { text, failure } = await helpers.withEveryRun(host, take);
  page.draw(id);
  const outcome = failure ?? (text === undefined ? "" : await helpers.deliver(action, text));
  root.querySelector(".ws-copied")?.replaceChildren(outcome);
}

/**
 * @param {import("./runtime.js").Page} page
 * @param {Live} live
 * @param {string} action
 * @param {string} value
 */
async function press(page, live, action, value) {
  if (SHARES.includes(action)) return share(page, live, action);
  if (action === "open" && !(await hasFullModule(live, ".ws-notice"))) return;
  if (action !== "read") {
    page.press(live.id, action, value);
  } else if (await hasFullModule(live, ".ws-message")) {
    await helpers.readOwnResults(page, live.id, live.root, live.files, loadReaders, value);
  }
  refresh(page, live, false);
}

/**
 * @param {import("./runtime.js").Page} page
 * @param {Live} live
 */
export function connect(page, live) {
  const { root, host } = live;
  root.addEventListener("input", (event) => takeInput(page, live, /** @type {HTMLInputElement} */ (event.target)));
  root.addEventListener("focusin", (event) => offerEveryCountry(page, live, /** @type {HTMLInputElement} */ (event.target)));
  connectBoxes(page, live);
  root.addEventListener("click", (event) => {
    const button = /** @type {Element} */ (event.target).closest("button");
    if (button?.dataset.action) void press(page, live, button.dataset.action, button.value);
  });
  // The clipboard is open only just after a click, so the module is fetched as the share menu unfolds.
  const prepare = (/** @type {Event} */ { target }) =>
    /** @type {Element} */ (target).querySelector(".ws-copied") && hasFullModule(live, ".ws-copied");
  root.addEventListener("toggle", prepare, true);
  if (/-(chart|usage)$/.test(host.localName)) connectTips(root);
  // The small module does not draw these, so it leaves their controls off.
  if (isAnswer(host) || host.localName === "wattsheet-import") {
    for (const control of root.querySelectorAll("[disabled]")) control.removeAttribute("disabled");
    // Fetching starts as the reader reaches for it. A failure is reported once they change something.
    for (const type of ["pointerover", "focusin"]) root.addEventListener(type, () => useModule(sizeToDraw(host)).catch(() => undefined), { once: true });
  }
  if (!/-(import|usage)$/.test(host.localName) || host.dataset.usage) return;
  root.addEventListener("dragover", (event) => event.preventDefault());
  root.addEventListener("drop", (event) => {
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    void chooseFiles(page, live, event.dataTransfer.files);
  });
  root.addEventListener("keydown", (event) => {
    const isFact = event.target instanceof HTMLInputElement && event.target.type === "text" && "free" in event.target.dataset;
    if (isFact && event.key === "Enter") void press(page, live, "read", "");
  });
}
