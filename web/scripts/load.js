// Fetches modules and runs, each at most once.
import { glue, runtime } from "./runtime.js";

/** Only a classic script's first run can tell where it came from. */
export const scriptUrl = /** @type {HTMLScriptElement | null} */ (document.currentScript)?.src || location.href;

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
function gunzip(base64) {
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

async function moduleBytes() {
  if (runtime.inlineModule) return gunzip(runtime.inlineModule);
  const url = new URL(runtime.module, scriptUrl);
  if (url.protocol !== "file:" && url.origin === self.origin) {
    const response = await fetch(url);
    if (!response.ok) throw new Error(`${runtime.module} did not load`);
    return response.arrayBuffer();
  }
  return gunzip(await loadPayload(new URL(runtime.moduleScript, scriptUrl).href));
}

export async function loadPage() {
  if (typeof WebAssembly !== "object") throw new Error("this browser has WebAssembly switched off");
  const exports = glue();
  await exports({ module_or_path: await moduleBytes() });
  return new exports.Page();
}

/** @type {import("./runtime.js").Readers | undefined} */
let readers;

export async function loadReaders() {
  if (readers) return readers;
  /** @type {{glue: import("./runtime.js").Glue<import("./runtime.js").Readers>, module: string}} */
  const payload = await loadPayload(new URL(runtime.readersScript, scriptUrl).href);
  const exports = payload.glue();
  await exports({ module_or_path: await gunzip(payload.module) });
  readers = exports;
  return readers;
}
