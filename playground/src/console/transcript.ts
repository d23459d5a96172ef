import { byId, element } from "../dom.ts";
import { Backlog, Latest, weightOf } from "../engine/backlog.ts";
import type { Painter } from "../engine/painter.ts";
import type { Batch, Piece } from "../engine/protocol.ts";
import { pictureFigure } from "./picture.ts";

/** Queries, answers and output. However fast they come, showing them takes a quarter of the time. */
export class Transcript {
  #scroller = byId("transcript", HTMLElement);
  #list = byId("pieces", HTMLElement);
  #lostNotice = byId("lost", HTMLElement);
  #backlog = new Backlog();
  #shown = new Latest<HTMLElement>((piece) => {
    piece.remove();
    this.#lostNotice.hidden = false;
  });
  #isResting = false;

  constructor(private readonly painter: Painter) {}

  show(batch: Batch): void {
    this.#backlog.addBatch(batch);
    if (!this.#isResting) this.#render();
  }

  clear(): void {
    this.#backlog.take();
    this.#shown.takeAll();
    this.#list.replaceChildren();
    this.#lostNotice.hidden = true;
  }

  /** The style sheet turns it upside down, so that it stays at its end as it grows. */
  scrollToEnd(): void {
    this.#scroller.scrollTop = 0;
  }

  #render(): void {
    this.#isResting = !this.#backlog.isEmpty;
    if (!this.#isResting) return;
    const start = performance.now();
    const { pieces, hasLostStart } = this.#backlog.take();
    if (hasLostStart) {
      this.clear();
      this.#lostNotice.hidden = false;
    }
    for (const piece of pieces) {
      this.#shown.push(this.#list.appendChild(this.#element(piece)), weightOf(piece));
    }
    // Layout is most of the cost, so it is forced in order to be counted.
    this.#list.getBoundingClientRect();
    setTimeout(() => this.#render(), Math.max(16, 3 * (performance.now() - start)));
  }

  #element(piece: Piece): HTMLElement {
    if (piece.kind === "picture") return pictureFigure(piece, this.painter);
    if (piece.kind === "query") return element("div", { className: "query" }, "?- ", piece.text);
    const runsOn = piece.kind === "output" || piece.kind === "message";
    return element(runsOn ? "span" : "div", { className: piece.kind }, piece.text);
  }
}
