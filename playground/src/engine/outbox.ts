// A worker in a directive can hear nothing from the page, and no timer of its own fires. So it
// sends each piece at once while it has credit, and credit comes back at a pace the page can bear.

import { Backlog } from "./backlog.ts";
import type { Batch, Piece } from "./protocol.ts";

/** In messages. */
const MOST_CREDIT = 10_000;
const CREDIT_PER_MILLISECOND = 2;
/** So many characters cost as much as a message. */
const MESSAGE_LENGTH = 400;
/** Once credit has run out, sending waits for this much of it. */
const PENALTY = 100;

export class Outbox {
  #backlog = new Backlog();
  #credit = MOST_CREDIT;
  #time = performance.now();

  constructor(private readonly send: (batch: Batch) => void) {}

  add(piece: Piece): void {
    this.#backlog.add(piece);
    this.offer();
  }

  /** Sends what waits, if there is credit. */
  offer(): void {
    const now = performance.now();
    this.#credit = Math.min(
      MOST_CREDIT,
      this.#credit + (now - this.#time) * CREDIT_PER_MILLISECOND,
    );
    this.#time = now;
    if (this.#credit > 0) this.flush();
  }

  flush(): void {
    if (this.#backlog.isEmpty) return;
    const batch = this.#backlog.take();
    for (const piece of batch.pieces) {
      const { length } = piece.kind === "picture" ? piece.recording : piece.text;
      this.#credit -= length / MESSAGE_LENGTH;
    }
    this.#credit -= 1;
    if (this.#credit <= 0) this.#credit = Math.max(this.#credit - PENALTY, -10 * PENALTY);
    this.send(batch);
  }
}
