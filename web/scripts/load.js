// Fetches modules and runs.
import { glue, inlined, runtime } from "./runtime.js";

/** Only a classic script's first run can tell where it came from. */
export const scriptUrl = /** @type {HTMLScriptElement | null} */ (document.currentScript)?.src || location.href;

/** The sizes of the page module. */
export const SMALL = 0, MIDDLE = 1, FULL = 2;

/** @type {import("./runtime.js").Helpers} They come with the larger modules. */
export let helpers;
/** The styles that come with the larger modules. */
export let fullStyles = "";

/**
 * @param {string} text
 * @returns {Uint8Array<ArrayBuffer>}
 */
export function fromBase64(text) {
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = binary.charCodeAt(index);
  return bytes;
}

/** @param {string} base64 */
export function gunzip(base64) {
  return new Response(new Blob([fromBase64(base64)]).stream().pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
}

/**
 * The value that one of our scripts hands over. Unlike `fetch`, this works from disk and across origins.
 * @template Payload
 * @param {string} url
 * @returns {Promise<Payload>}
 */
export function loadPayload(url) {
  return new Promise((resolve, reject) => {
    const script = document.createElement("script");
    script.addEventListener("wattsheet-payload", (event) => resolve(/** @type {CustomEvent} */ (event).detail));
    script.onload = script.onerror = () => {
      script.remove();
      reject(new Error(`${url.split("/").pop()} did not load`));
    };
    script.src = url;
    document.head.append(script);
  });
}

/**
 * @template Exports
 * @param {import("./runtime.js").Glue<Exports>} makeGlue
 * @param {ArrayBuffer} bytes
 */
async function instantiate(makeGlue, bytes) {
  const exports = makeGlue();
  await exports({ module_or_path: bytes });
  return exports;
}

/**
 * @template Exports
 * @param {string} script
 * @param {import("./runtime.js").Carried<Exports> | null} [atHand]
 */
async function loadCarried(script, atHand) {
  /** @type {import("./runtime.js").Carried<Exports>} */
  const carried = atHand ?? (await loadPayload(new URL(script, scriptUrl).href));
  if (carried.styles) fullStyles = carried.styles;
  // Those that came earlier stay, as they may be at work.
  helpers = { ...carried.helpers?.(), ...helpers };
  return instantiate(carried.glue, await gunzip(carried.module));
}

/**
 * @param {number} least The size that is needed.
 * @returns {Promise<import("./runtime.js").PageExports>}
 */
export async function loadPageModule(least) {
  if (typeof WebAssembly !== "object") throw new Error("this browser has WebAssembly switched off");
  // A site's page preloads a larger module if it needs that.
  const size = Math.max(least, runtime.scripts.findIndex((script) => document.querySelector(`link[href$="${script}"]`)));
  const url = new URL(runtime.module, scriptUrl);
  if (size > SMALL || inlined || url.protocol === "file:" || url.origin !== self.origin) return loadCarried(runtime.scripts[size], inlined);
  // These are the terms of a site's preload, which would log an error from disk under any others.
  const response = await fetch(url, { mode: "no-cors", credentials: "include" });
  if (!response.ok) throw new Error(`${runtime.module} did not load`);
  return instantiate(glue, await response.arrayBuffer());
}

/** @type {import("./runtime.js").Readers | undefined} */
let readers;

/** @returns {Promise<import("./runtime.js").Readers>} */
export async function loadReaders() {
  return (readers ??= /** @type {import("./runtime.js").Readers} */ (await loadCarried(runtime.readersScript, inlined?.readers)));
}
