// A page with many runs starts with a light pack. This fetches the rest when an element waits for them, and says so.

/**
 * @typedef {object} Rest
 * @property {() => Promise<void>} fetch Puts every run in the light pack's place, and redraws.
 * @property {string} count
 * @property {Promise<void>} [coming]
 * @property {string} [failure] Why they did not come. It stands until the reader's next change.
 */

/** @type {Map<string, Rest>} By URL. */
const rests = new Map();
/** @type {HTMLElement | undefined} */
let sign;

const waiters = new MutationObserver((changes) => {
  for (const { target } of changes) {
    const host = /** @type {HTMLElement} */ (target);
    if (host.hasAttribute("data-waiting")) void loadRest(host);
  }
  showSign();
});

/**
 * @param {import("./runtime.js").Page} page
 * @param {HTMLElement} host An element with `data-rest`.
 * @param {number} pack The number of its light pack.
 * @param {(url: string) => Promise<Uint8Array>} load
 * @param {() => void} redraw
 */
export function offerRest(page, host, pack, load, redraw) {
  const url = host.dataset.rest ?? "";
  const fetch = async () => {
    const whole = await load(url);
    page.complete(pack, whole);
    redraw();
  };
  if (!rests.has(url)) rests.set(url, { fetch, count: page.runCount(pack) });
  waiters.observe(host, { attributeFilter: ["data-waiting"] });
  // A screen reader tells only of changes to a status that was there before.
  sign ??= document.body.appendChild(Object.assign(document.createElement("div"), { className: "ws ws-rest", role: "status" }));
}

/**
 * @param {HTMLElement} host
 * @returns {Promise<string | undefined>} Why its runs did not come, if they did not.
 */
async function loadRest(host) {
  const rest = rests.get(host.dataset.rest ?? "");
  if (!rest) return undefined;
  if (!rest.coming) rest.failure = undefined;
  rest.coming ??= rest.fetch().catch((error) => {
    rest.failure = error instanceof Error ? error.message : String(error);
    rest.coming = undefined;
  });
  showSign();
  await rest.coming;
  showSign();
  return rest.failure;
}

/**
 * An export's text, for which the rest of the runs are fetched if it needs them.
 * @param {HTMLElement} host
 * @param {() => string | undefined} take
 * @returns {Promise<{text?: string, failure?: string}>}
 */
export async function withEveryRun(host, take) {
  const text = take();
  if (!host.hasAttribute("data-waiting")) return { text };
  const failure = await loadRest(host);
  return failure ? { failure: `This needs every run, but ${failure}.` } : { text: take() };
}

function showSign() {
  const hosts = /** @type {HTMLElement[]} */ ([...document.querySelectorAll("[data-rest][data-waiting]")]);
  const awaited = hosts.flatMap((host) => rests.get(host.dataset.rest ?? "") ?? []);
  const failed = awaited.find((rest) => rest.failure);
  if (failed) {
    const retry = Object.assign(document.createElement("button"), { type: "button", textContent: "Try again" });
    retry.addEventListener("click", () => hosts.forEach(loadRest));
    const cause = `This needs all ${failed.count}, but ${failed.failure}.`;
    sign?.replaceChildren(`${cause} The faded figures are not for what you chose. `, retry);
  } else if (sign) {
    const text = awaited.length > 0 ? `Loading all ${awaited[0].count}. The faded figures will follow.` : "";
    if (sign.textContent !== text) sign.textContent = text;
  }
}
