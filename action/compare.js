// Runs `wattsheet compare`, with no shell between it and the inputs.
import { spawnSync } from "node:child_process";
import path from "node:path";
import { input, messageOf, variable } from "./runner.js";

/**
 * @typedef {object} Outcome
 * @property {"passed" | "failed" | "error"} result
 * @property {string} markdown The report, or nothing after an error.
 * @property {string} messages What wattsheet wrote to standard error.
 * @property {number[]} changes Each pair's change in percent, in the order of the report's rows.
 * @property {number} [change] The overall change in percent.
 */

/**
 * Splits at white space outside quotes. Nothing is expanded.
 * @param {string} text
 */
function words(text) {
  const quoted = /"([^"]*)"|'([^']*)'/g;
  if (/["']/.test(text.replace(quoted, ""))) throw new Error("`args` has a quote that is not closed. Close it.");
  const found = text.match(/(?:"[^"]*"|'[^']*'|[^\s"'])+/g) ?? [];
  return found.map((word) => word.replace(quoted, "$1$2"));
}

/** @param {string} name */
function side(name) {
  if (!input(name)) throw new Error(`\`${name}\` is empty. Name a folder of benchmark results.`);
  return input(name);
}

/** @param {string} format */
function run(format) {
  const limit = input("fail-above") ? [`--fail-above=${input("fail-above")}`] : [];
  const own = words(input("args"));
  // Left to itself, wattsheet would turn the sides round if the second were called something like `fix-baseline`.
  const order = own.some((word) => /^--baseline(=|$)/.test(word)) ? [] : [`--baseline=${side("before").replaceAll(path.sep, "/")}`];
  const args = ["compare", `--format=${format}`, ...limit, ...order, ...own, "--", side("before"), side("after")];
  const env = { ...process.env, INPUT_TOKEN: undefined, NO_COLOR: "1" };
  const ended = spawnSync(variable("WATTSHEET"), args, { env, encoding: "utf8", maxBuffer: Infinity });
  if (ended.error) throw new Error("wattsheet did not start", { cause: ended.error });
  // Status 1 is a change above the limit, and comes with its report.
  if (ended.status !== 0 && ended.status !== 1) throw new Error(ended.stderr || `wattsheet ended with ${ended.signal ?? ended.status}`);
  return ended;
}

/** @returns {Outcome} */
export function compare() {
  try {
    const { status, stdout, stderr } = run("md");
    /** @type {{energy_change_percent: number, pairs: {energy_change_percent: number}[]}} */
    const figures = JSON.parse(run("json").stdout);
    return {
      result: status === 0 ? "passed" : "failed",
      markdown: stdout,
      messages: stderr.trim(),
      changes: figures.pairs.map((pair) => pair.energy_change_percent),
      change: figures.energy_change_percent,
    };
  } catch (error) {
    return { result: "error", markdown: "", messages: messageOf(error).trim(), changes: [] };
  }
}
