// Output has no end, so everything that holds it keeps only the latest.

import type { Batch, Piece, Written } from "./protocol.ts";

/** In characters. It is about 5,000 short lines, which a browser lays out at once. */
const CAPACITY = 120_000;
const LINE_WEIGHT = 20;
/** Written text is kept in chunks, so that it can be dropped a little at a time. */
const CHUNK_WEIGHT = 2000;
const SLICE_LENGTH = 500;
const LONGEST_LINE = 20_000;

function textWeight(text: string): number {
  let weight = text.length;
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) weight += LINE_WEIGHT;
  return weight;
}

export function weightOf(piece: Piece): number {
  const weight =
    piece.kind === "picture" ? 4000 + piece.recording.length / 100 : textWeight(piece.text);
  return LINE_WEIGHT + Math.min(weight, CAPACITY / 4);
}

/** An offset at or just after `offset` that is not inside a character. */
function boundary(text: string, offset: number): number {
  return (text.codePointAt(offset - 1) ?? 0) > 0xffff ? offset + 1 : offset;
}

export function clipped(text: string): string {
  const end = boundary(text, LONGEST_LINE);
  if (text.length <= end) return text;
  return `${text.slice(0, end)}… (${(text.length - end).toLocaleString("en")} more characters)`;
}

/** The latest items whose weights fit the capacity. */
export class Latest<T> {
  #entries: { item: T; weight: number }[] = [];
  #weight = 0;

  constructor(private readonly drop: (item: T) => void) {}

  get last(): { item: T; weight: number } | undefined {
    return this.#entries.at(-1);
  }

  push(item: T, weight: number): void {
    this.#entries.push({ item, weight: 0 });
    this.addToLast(weight);
  }

  addToLast(weight: number): void {
    if (this.last) this.last.weight += weight;
    this.#weight += weight;
    while (this.#weight > CAPACITY) {
      const oldest = this.#entries.shift();
      if (!oldest) break;
      this.#weight -= oldest.weight;
      this.drop(oldest.item);
    }
  }

  takeAll(): T[] {
    this.#weight = 0;
    return this.#entries.splice(0).map((entry) => entry.item);
  }
}

/** Pieces that wait to be sent or shown. */
export class Backlog {
  #hasLostStart = false;
  #pieces = new Latest<Piece>(() => {
    this.#hasLostStart = true;
  });

  get isEmpty(): boolean {
    return !this.#pieces.last;
  }

  add(piece: Piece): void {
    if (piece.kind === "output" || piece.kind === "message") this.#write(piece);
    else this.#pieces.push(piece, weightOf(piece));
  }

  addBatch({ pieces, hasLostStart }: Batch): void {
    if (hasLostStart) {
      this.#pieces.takeAll();
      this.#hasLostStart = true;
    }
    for (const piece of pieces) this.add(piece);
  }

  take(): Batch {
    const batch = { pieces: this.#pieces.takeAll(), hasLostStart: this.#hasLostStart };
    this.#hasLostStart = false;
    return batch;
  }

  #write({ kind, text }: Written): void {
    for (let start = 0, end = 0; start < text.length; start = end) {
      end = boundary(text, start + SLICE_LENGTH);
      const slice = { kind, text: text.slice(start, end) };
      const last = this.#pieces.last;
      if (last?.item.kind === kind && last.weight < CHUNK_WEIGHT) {
        last.item.text += slice.text;
        this.#pieces.addToLast(textWeight(slice.text));
      } else {
        this.#pieces.push(slice, weightOf(slice));
      }
    }
  }
}
