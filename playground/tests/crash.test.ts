import assert from "node:assert/strict";
import { test } from "node:test";
import { useBrowser } from "./support.ts";

// As on a small phone, the browser has less memory to give than the engine's limit: 64 MiB.
const { visit } = useBrowser(["--js-flags=--wasm-max-mem-pages=1024"]);

test("the page outlives a module that runs out of memory", async (t) => {
  const tab = await visit(t);
  const program = "fill :- between(1, inf, N), assertz(seen(N, f(N))), fail.\na(1).";
  await tab.write(program);
  await tab.expect("fill", /The engine crashed.*memory/);
  assert.equal(await tab.program(), program);
  await tab.expect("a(X)", "X = 1.");
  await tab.write(`${program}\n:- fill.`);
  await tab.expect("a(X)", /The engine crashed.*memory/);
  await tab.write("a(2).");
  await tab.expect("a(X)", "X = 2.");
});
