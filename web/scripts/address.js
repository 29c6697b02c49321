// Keeps a site's address in step with the reader, and carries their assumptions from page to page.
// An embed never comes here: it leaves its host's address and storage alone.
import { scriptUrl } from "./load.js";
import { useFullModuleIfShort } from "./module.js";

/**
 * What the site's pages in one tab tell each other.
 * @typedef {object} Memory
 * @property {string} [assumptions] The query that goes to the next page.
 * @property {number} [edited] When the reader last changed an assumption. Each history entry notes the last that it saw.
 * @property {string} [followed] The path of the link that was last clicked.
 * @property {Record<string, string[] | undefined>} [unsaved] For a path: its address, and the query that the browser has yet to put in its place.
 */

/** Added to links by other sites, so no fault of the sender. */
const TRACKERS = /^(utm_|mc_|fbclid$|gclid$|ref$)/;
/** Safari throws at over 100 changes of address in 30 s. After a burst, one in so many milliseconds stays below that. */
const WRITE_GAP = 400;
const WRITES_IN_A_BURST = 20;

const storageKey = new URL(".", scriptUrl).pathname;
let shownAssumptions = "";
let nextWrite = -Infinity;
/** @type {ReturnType<typeof setTimeout> | undefined} */
let writing;

/**
 * A browser may refuse storage, or changes to the address, and the page works without them.
 * @template Result
 * @param {() => Result} action
 */
function attempt(action) {
  try {
    return action();
  } catch {
    return undefined;
  }
}

/** @returns {Memory} */
function recall() {
  return attempt(() => JSON.parse(sessionStorage.getItem(storageKey) ?? "")) ?? {};
}

/** @param {Memory} news */
function remember(news) {
  attempt(() => sessionStorage.setItem(storageKey, JSON.stringify({ ...recall(), ...news })));
}

/**
 * Names and values by turns.
 * @param {string} query
 */
function keysIn(query) {
  return [...new URLSearchParams(query)].filter(([name]) => !TRACKERS.test(name)).flat();
}

/**
 * Whether the reader came from another page of the site. A link from elsewhere shows what it holds, and no more.
 * @param {string | undefined} followed
 */
function cameFromSite(followed) {
  // A file has no referrer, and the way here may have led over a page without our script.
  if (location.protocol === "file:") return Boolean(followed);
  return followed === location.pathname || document.referrer.startsWith(new URL("..", scriptUrl).href);
}

/**
 * Runs before the module loads, which takes seconds on a slow line. Meanwhile the author's figures must not pass for
 * those of the link, and its assumptions must go along if the reader moves on.
 */
export function noteArrival() {
  const hasKeys = keysIn(location.search).length > 0;
  if (hasKeys && history.state?.wattsheet === undefined) remember({ assumptions: location.search });
  if (hasKeys || recall().assumptions) document.body.classList.add("ws-linked");
  addEventListener("click", ({ target }) => {
    const link = target instanceof Element && target.closest("a");
    if (link && link.pathname !== location.pathname && !link.hasAttribute("download")) remember({ followed: link.pathname });
  });
}

/**
 * Shows what the address holds, on arrival and after Back, Forward or a reload.
 * @param {import("./runtime.js").Page} page
 */
export async function restoreAddress(page) {
  const { assumptions = "", edited = 0, followed, unsaved } = recall();
  const seen = history.state?.wattsheet;
  const isNew = seen === undefined;
  const waiting = unsaved?.[location.pathname];
  const query = !isNew && waiting?.[0] === location.href ? waiting[1] : location.search;
  const linked = keysIn(query);
  // Going back must not bring back assumptions that the reader has since changed.
  const carries = isNew ? linked.length === 0 && cameFromSite(followed) : edited > seen;
  const apply = () => {
    if (query !== page.address()) page.restore(linked, attempt(() => decodeURIComponent(location.hash.slice(1))) ?? "");
    if (carries) page.carry(keysIn(assumptions));
  };
  apply();
  // Without the full module, a country that only it knows is ignored with a notice.
  if (await useFullModuleIfShort().catch(() => false)) apply();

  shownAssumptions = page.assumptions();
  remember({ followed: "", assumptions: carries ? assumptions : shownAssumptions });
  // A link stays as it was written until the reader changes something.
  writeAddress(carries ? page.address() : query);
}

/**
 * @param {import("./runtime.js").Page} page
 * @param {number} [delay] Milliseconds to wait, as more changes are likely to follow.
 */
export function saveAddress(page, delay) {
  const assumptions = page.assumptions();
  if (assumptions !== shownAssumptions) remember({ assumptions, edited: Date.now() });
  shownAssumptions = assumptions;
  writeAddress(page.address(), delay);
}

/**
 * Writes as soon as the browser allows. Until then the query waits in storage, where a reload finds it.
 * @param {string} query
 */
function writeAddress(query, delay = 0) {
  clearTimeout(writing);
  const { edited: wattsheet = 0, unsaved } = recall();
  const isSaved = () => query === location.search && history.state?.wattsheet === wattsheet;
  const now = performance.now();
  if (!isSaved() && !delay && nextWrite <= now) {
    nextWrite = Math.max(nextWrite, now - WRITES_IN_A_BURST * WRITE_GAP) + WRITE_GAP;
    attempt(() => history.replaceState({ ...history.state, wattsheet }, "", pageUrl() + query + location.hash));
  }
  remember({ unsaved: { ...unsaved, [location.pathname]: isSaved() ? undefined : [location.href, query] } });
  if (!isSaved()) writing = setTimeout(writeAddress, delay || WRITE_GAP, query);
}

/**
 * @param {import("./runtime.js").Page} page
 * @param {() => void} redraw
 */
export function followHistory(page, redraw) {
  const restore = () => {
    clearTimeout(writing);
    void restoreAddress(page).then(redraw);
  };
  addEventListener("pageshow", (event) => event.persisted && restore());
  // A jump to a heading makes a new entry, which takes the page as it stands.
  addEventListener("popstate", () => (history.state?.wattsheet === undefined ? saveAddress(page) : restore()));
}

export function pageUrl() {
  return location.href.replace(/[?#].*/, "");
}
