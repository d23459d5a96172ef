// The module's memory never shrinks, so these have a process of their own.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Engine, memory } from "./module.mjs";

const LIMIT = 32 << 20;
const PROGRAM = `
  count(N) :- M is N + 1, count(M), kept(_).
  deep :- deep, true, deep.
  long(L) :- long([L|L]), L = _.
  kept(1).`;

test("a runaway program meets the memory limit, again and again", () => {
  const engine = new Engine({ memoryLimit: LIMIT });
  engine.consult("p.pl", PROGRAM);
  const before = memory.buffer.byteLength;
  const limitsTakenBy = (goal) => {
    assert.throws(() => engine.once(goal), /resource_error/);
    return (memory.buffer.byteLength - before) / LIMIT;
  };
  assert.ok(limitsTakenBy("count(0)") < 3);
  for (let round = 0; round < 5; round++) {
    for (const goal of ["deep", "long(_)", "findall(X, repeat, _)", "length(_, 4294967297)"]) {
      assert.ok(limitsTakenBy(goal) < 4, goal);
    }
  }
  assert.deepEqual(engine.once("kept(X)"), { X: 1 });
});
