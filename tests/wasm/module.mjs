// The module that scripts/build-wasm has built, or the one in the folder CAPROLOG_WASM.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";

export const root = fileURLToPath(new URL("../..", import.meta.url));
const folder = process.env.CAPROLOG_WASM ?? join(root, "target/wasm");

const caprolog = await import(pathToFileURL(join(folder, "caprolog.js")).href);
export const { memory } = caprolog.initSync({
  module: readFileSync(join(folder, "caprolog_bg.wasm")),
});
export const { Engine } = caprolog;
