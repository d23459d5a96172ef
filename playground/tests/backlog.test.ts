import assert from "node:assert/strict";
import { test } from "node:test";
import { Backlog } from "../src/engine/backlog.ts";
import type { Written } from "../src/engine/protocol.ts";

/** Text in which what went to user_error is in capitals. */
function flat(pieces: Written[]): string {
  return pieces.map(({ kind, text }) => (kind === "message" ? text.toUpperCase() : text)).join("");
}

test("two backlogs in a row keep the end of what was written, and tell of any loss", () => {
  let seed = 1;
  const below = (limit: number) => {
    seed = (seed * 48271) % 2147483647;
    return seed % limit;
  };
  const outcomes = new Set<boolean>();
  for (let round = 0; round < 100; round++) {
    const [worker, page] = [new Backlog(), new Backlog()];
    const written: Written[] = [];
    for (let count = below(300); count > 0; count--) {
      const unit = ["a", `${count}\n`, "b🐐", ""][below(4)] ?? "";
      const text = unit.repeat(below(50) ? below(40) : below(60_000));
      const kind = below(4) ? "output" : "message";
      written.push({ kind, text });
      worker.add({ kind, text });
      if (below(20) === 0) page.addBatch(worker.take());
    }
    page.addBatch(worker.take());
    const { pieces, hasLostStart } = page.take();
    const [all, kept] = [flat(written), flat(pieces as Written[])];
    assert(all.endsWith(kept));
    assert.equal(hasLostStart, kept.length < all.length);
    assert(kept.length <= 120_000 && kept.length >= Math.min(all.length, 4000));
    assert((pieces as Written[]).every(({ text }) => !/\p{Surrogate}/u.test(text)));
    outcomes.add(hasLostStart);
  }
  assert.equal(outcomes.size, 2);
});
