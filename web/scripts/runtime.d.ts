// What the builder puts before the scripts when it joins them (crates/render/src/output/assets.rs).

/** The page module's exports (crates/wasm-page). An element is known by a number of the caller's choice. */
export interface Page {
  load(pack: Uint8Array): number;
  attach(id: number, host: Element, root: Element, pack: number): void;
  detach(id: number): void;
  draw(id: number): void;
  drawInView(id: number, rows: number | undefined): void;
  isLarge(): boolean;
  announce(id: number): void;
  input(id: number, name: string, text: string): void;
  press(id: number, action: string, value: string): void;
  restore(query: string[], anchor: string): void;
  carry(query: string[]): void;
  drawChanges(root: Element): void;
  assumptions(): string;
  address(): string;
  fellShort(host: Element | undefined, pack: number): boolean;
  free(): void;
  /** The full module lacks this. */
  handOver?(larger: Page): void;
  // The small module lacks these two.
  take?(part: number, owner: number, name: string, value: string): void;
  runCount(pack: number): string;
  // Only the full module has the rest.
  takeAway(id: number, action: string, pageUrl: string, scriptUrl: string, methodUrl: string): string | undefined;
  complete(pack: number, whole: Uint8Array): void;
  chooseFiles(id: number, names: string[]): void;
  openLot(id: number, lot: number, files: string[], answers: string[]): void;
  fillLot(id: number, lot: number, pack: Uint8Array, warnings: string[]): void;
  refuseLot(id: number, lot: number, message: string, missing: string[]): void;
  removeLot(id: number, lot: number): void;
  addOwnUsage(id: number, sums: Uint8Array, warnings: string[]): void;
  refuse(id: number, message: string, missing: string[]): void;
}

/** The part of the second module that a page uses (crates/wasm-api). */
export interface Readers {
  readForPage(files: { name: string; bytes: Uint8Array }[], answers: Record<string, string>): { pack: Uint8Array; warnings: string[] };
  readUsageForPage(files: { name: string; bytes: Uint8Array }[], keys: Record<string, string>): { pack: Uint8Array; warnings: string[] };
}

/** wasm-bindgen's loader, which also holds the module's exports. */
export type Glue<Exports> = () => Exports & ((options: { module_or_path: ArrayBuffer }) => Promise<unknown>);

/** The scripts that travel with the full module. The middle one brings the last. */
export type Helpers = typeof import("./takeaway.js") & typeof import("./own-results.js") & typeof import("./rest.js");

/** A module as a script carries it: gzipped, in base64. */
export type Carried<Exports> = { glue: Glue<Exports>; module: string; styles?: string; helpers?: () => Helpers };

export type PageExports = { Page: new () => Page };

export const glue: Glue<PageExports>;

/** The full module, in a page that is one file. The readers come too where the page takes a reader's files. */
export const inlined: (Carried<PageExports> & { readers?: Carried<Readers> }) | null;

export const runtime: {
  /** File names beside the script. */
  module: string;
  /** Those that carry the page module, by its size. */
  scripts: string[];
  readersScript: string;
  /** For embeds; a site links its own. */
  styles: string;
};
