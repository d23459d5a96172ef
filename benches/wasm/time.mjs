// Times programs on the module and on swipl-wasm, in turns. `benches/run wasm` calls this.
//
// Arguments: the seconds for which the peer runs each program, the rounds, and the files.
// It prints a line of JSON for each file.

import { readFileSync } from "node:fs";
import SWIPL from "swipl-wasm";
import { Engine } from "../../tests/wasm/module.mjs";

/** @typedef {(count: number) => string} System Runs the program so often, and gives its output. */

/** @type {(text: string) => Promise<System>} */
async function caprolog(text) {
  let output = "";
  const engine = new Engine({ output: (/** @type {string} */ piece) => (output += piece) });
  engine.consult("program.pl", text);
  return (count) => {
    output = "";
    engine.once("bench_times(N)", { N: count });
    return output;
  };
}

/** @type {(text: string) => Promise<System>} */
async function peer(text) {
  let output = "";
  const print = (/** @type {string} */ line) => (output += `${line}\n`);
  const swipl = await SWIPL({ arguments: ["-q", "-O"], print, printErr: () => {} });
  swipl.FS.writeFile("/program.pl", text);
  swipl.prolog.query("consult('/program.pl')").once();
  return (count) => {
    output = "";
    swipl.prolog.query("bench_times(N), flush_output", { N: count }).once();
    return output;
  };
}

/** @type {(system: System, count: number) => number} */
function seconds(system, count) {
  const began = performance.now();
  system(count);
  return (performance.now() - began) / 1000;
}

const [wanted, rounds, ...files] = process.argv.slice(2);
for (const file of files) {
  const text = readFileSync(file, "utf8");
  const [ours, theirs] = [await caprolog(text), await peer(text)];
  const outputs = [ours(1), theirs(1)];
  let count = 2;
  while (seconds(theirs, count) < Number(wanted) / 2) count *= 2;
  const least = { ours: Infinity, theirs: Infinity };
  for (let round = 0; round < Number(rounds); round++) {
    least.ours = Math.min(least.ours, seconds(ours, count));
    least.theirs = Math.min(least.theirs, seconds(theirs, count));
  }
  console.log(JSON.stringify({ file, outputs, seconds: [least.ours, least.theirs] }));
}
