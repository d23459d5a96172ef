import { byId } from "../dom.ts";
import { browserStore } from "../storage.ts";

const HISTORY_LENGTH = 100;
/** Longer queries would take the room that programs need. */
const LONGEST_STORED = 2000;

function storedHistory(): string[] {
  const stored = browserStore.read("history");
  return Array.isArray(stored) ? stored.filter((it) => typeof it === "string") : [];
}

function withLatest(history: string[], query: string): string[] {
  return [...history.filter((it) => it !== query), query].slice(-HISTORY_LENGTH);
}

export interface PromptActions {
  ask(): void;
  /** Tells whether there was an answer to go on from. */
  next(): boolean;
}

/** The `?-` box and its history. */
export class Prompt {
  #box = byId("query", HTMLTextAreaElement);
  #history = storedHistory();
  /** How far back in the history the box is, and what it held before. */
  #back = 0;
  #draft = "";
  #offered = "";

  constructor(private readonly actions: PromptActions) {
    this.#box.addEventListener("keydown", (event) => {
      if (!event.isComposing && this.#handle(event)) event.preventDefault();
    });
    this.#box.addEventListener("input", () => {
      this.#back = 0;
    });
  }

  /** Empties the box, and gives the query that was in it. */
  take(): string {
    const query = this.#box.value.trim().replace(/^\?-\s+/, "");
    this.#box.value = "";
    this.#back = 0;
    return query;
  }

  remember(query: string): void {
    this.#history = withLatest(this.#history, query);
    if (query.length <= LONGEST_STORED) {
      browserStore.write("history", withLatest(storedHistory(), query));
    }
  }

  /** Puts a query in the box. What the user had typed there goes to the history. */
  offer(query: string): void {
    const typed = this.take();
    if (typed && typed !== this.#offered) this.remember(typed);
    this.#box.value = query;
    this.#offered = query;
  }

  get text(): string {
    return this.#box.value.trim();
  }

  set hint(text: string) {
    this.#box.placeholder = text;
  }

  focus(): void {
    this.#box.focus();
  }

  #handle({ key, shiftKey, ctrlKey, metaKey, altKey }: KeyboardEvent): boolean {
    const { value, selectionStart, selectionEnd } = this.#box;
    if (ctrlKey || metaKey || altKey) return false;
    if (value === "" && [";", " ", "Enter"].includes(key) && this.actions.next()) return true;
    if (shiftKey) return false;
    if (key === "Enter") {
      this.actions.ask();
      return true;
    }
    if (key === "ArrowUp" && !value.slice(0, selectionStart).includes("\n")) return this.#recall(1);
    if (key === "ArrowDown" && !value.includes("\n", selectionEnd)) return this.#recall(-1);
    return false;
  }

  #recall(steps: number): boolean {
    const back = this.#back + steps;
    if (back < 0 || back > this.#history.length) return false;
    if (this.#back === 0) this.#draft = this.#box.value;
    this.#back = back;
    this.#box.value = this.#history[this.#history.length - back] ?? this.#draft;
    return true;
  }
}
