// Builds the module, unless CAPROLOG_WASM names a folder that has it, and then the site.

import { execFileSync } from "node:child_process";
import { copyFile, mkdir, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { brotliCompressSync, constants, gzipSync } from "node:zlib";
import { build } from "esbuild";
import { notices } from "./notices.ts";
import { inProject, MODULE, SITE } from "./paths.ts";

const WASM = "caprolog_bg.wasm";
const source = (name: string) => inProject(`playground/src/${name}`);

const given = process.env.CAPROLOG_WASM;
if (!given) execFileSync(inProject("scripts/build-wasm"), { stdio: "inherit" });
const built = given ? resolve(process.env.INIT_CWD ?? ".", given) : inProject("target/wasm");
await mkdir(MODULE, { recursive: true });
for (const name of ["caprolog.js", "caprolog.d.ts", WASM]) {
  await copyFile(join(built, name), join(MODULE, name));
}

await rm(SITE, { recursive: true, force: true });
const workers = ["engine/solver.worker.ts", "engine/painter.worker.ts"];
const { metafile } = await build({
  entryPoints: ["index.html", "style.css", "main.ts", ...workers].map(source),
  outdir: SITE,
  entryNames: "[name]",
  bundle: true,
  minify: true,
  metafile: true,
  format: "esm",
  target: "es2023",
  loader: { ".pl": "text", ".html": "copy" },
});
await copyFile(join(MODULE, WASM), join(SITE, WASM));

const sizes: Record<string, { bytes: number; gzip: number; brotli: number }> = {};
const total = { bytes: 0, gzip: 0, brotli: 0 };
for (const name of await readdir(SITE)) {
  const bytes = await readFile(join(SITE, name));
  const gzip = gzipSync(bytes, { level: 9 });
  const brotli = brotliCompressSync(bytes, { params: { [constants.BROTLI_PARAM_QUALITY]: 9 } });
  await writeFile(join(SITE, `${name}.gz`), gzip);
  await writeFile(join(SITE, `${name}.br`), brotli);
  sizes[name] = { bytes: bytes.length, gzip: gzip.length, brotli: brotli.length };
  for (const kind of ["bytes", "gzip", "brotli"] as const) total[kind] += sizes[name][kind];
}
console.table({ ...sizes, total });

// The page does not fetch this. The mark tells a browser the encoding, which a server may not.
await writeFile(join(SITE, "licences.txt"), `\uFEFF${notices(Object.keys(metafile.inputs))}\n`);
