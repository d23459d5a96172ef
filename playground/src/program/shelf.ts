// Every program that can be opened, and which one is.
//
// Nothing is ever written over but the text that this tab was editing. An example or a link becomes
// a new program of the user's at its first edit, and so does one that another tab has changed.

import { browserStore, tabStore } from "../storage.ts";
import { EXAMPLES, FIRST_EXAMPLE } from "./examples.ts";
import { asProgram, type Program, titleOf } from "./program.ts";

const OWN = "program.";
const EXAMPLE = "example.";
const LINK = "link";
const BLANK = "blank";

export interface Entry {
  key: string;
  title: string;
}

function newKey(): string {
  return `${OWN}${Date.now()}.${Math.random().toString(36).slice(2)}`;
}

export class Shelf {
  #key = EXAMPLE + FIRST_EXAMPLE.title;
  #program: Program = FIRST_EXAMPLE;
  #linked: Program | undefined;
  /** Programs that the browser would not store. */
  #unsaved = new Map<string, Program>();

  /** Opens what this tab had open before a reload, or else what any tab had last. */
  constructor() {
    const key = String(tabStore.read("open"));
    const copy = asProgram(tabStore.read("copy"));
    if (copy && copy.text !== this.#find(key)?.text) {
      this.#key = newKey();
      this.#save(copy);
    } else if (this.#select(key) || this.#select(String(browserStore.read("open")))) {
      this.#rememberInTab();
    }
  }

  get key(): string {
    return this.#key;
  }

  get program(): Program {
    return { text: this.#program.text, query: this.#program.query };
  }

  get isOwn(): boolean {
    return this.#key.startsWith(OWN);
  }

  get isExample(): boolean {
    return this.#key.startsWith(EXAMPLE);
  }

  get isLink(): boolean {
    return this.#key === LINK;
  }

  get hasUnsaved(): boolean {
    return this.#unsaved.size > 0;
  }

  examples(): Entry[] {
    return EXAMPLES.map(({ title }) => ({ key: EXAMPLE + title, title }));
  }

  /** The user's programs, oldest first. */
  own(): Entry[] {
    const stored = browserStore.keys().filter((key) => key.startsWith(OWN));
    const keys = new Set([...stored, ...this.#unsaved.keys(), ...(this.isOwn ? [this.#key] : [])]);
    const counts = new Map<string, number>();
    const entries = [...keys].sort().flatMap((key) => {
      const program = key === this.#key ? this.#program : this.#find(key);
      if (!program) return [];
      const title = titleOf(program);
      const count = (counts.get(title) ?? 0) + 1;
      counts.set(title, count);
      return { key, title: count > 1 ? `${title} (${count})` : title };
    });
    if (this.#linked) entries.push({ key: LINK, title: "From the link" });
    if (this.#key === BLANK) entries.push({ key: BLANK, title: "New program" });
    return entries;
  }

  open(key: string): void {
    if (this.#select(key) && key !== LINK) this.#remember();
  }

  openBlank(): void {
    this.open(BLANK);
  }

  openLinked(program: Program): void {
    this.#linked = program;
    this.open(LINK);
  }

  edit(text: string): void {
    if (!this.#isOursToWrite()) this.#key = newKey();
    this.#save({ text, query: this.#program.query });
  }

  setQuery(query: string): void {
    const program = { text: this.#program.text, query };
    if (this.#isOursToWrite()) this.#save(program);
    else this.#program = program;
  }

  /** Deletes the open program, unless another tab has changed it, and opens the latest other. */
  remove(): void {
    if (this.#isOursToWrite()) {
      this.#unsaved.delete(this.#key);
      browserStore.remove(this.#key);
    }
    this.#select(BLANK);
    this.open(this.own().findLast(({ key }) => key.startsWith(OWN))?.key ?? BLANK);
  }

  #isOursToWrite(): boolean {
    return this.isOwn && this.#find(this.#key)?.text === this.#program.text;
  }

  #save(program: Program): void {
    this.#program = program;
    if (browserStore.write(this.#key, program)) {
      this.#unsaved.delete(this.#key);
    } else {
      // Other tabs can see the stored version and may change it, so this one parts from it.
      if (browserStore.read(this.#key)) this.#key = newKey();
      this.#unsaved.set(this.#key, program);
    }
    this.#remember();
  }

  #remember(): void {
    if (!this.#unsaved.has(this.#key)) browserStore.write("open", this.#key);
    this.#rememberInTab();
  }

  /** With a copy of its text, a tab that is reloaded loses nothing to another tab's edits. */
  #rememberInTab(): void {
    tabStore.write("open", this.#key);
    tabStore.remove("copy");
    if (this.isOwn) tabStore.write("copy", this.#program);
  }

  #select(key: string): boolean {
    const program = this.#find(key);
    if (!program) return false;
    this.#key = key;
    this.#program = program;
    return true;
  }

  #find(key: string): Program | undefined {
    if (key.startsWith(OWN)) return this.#unsaved.get(key) ?? asProgram(browserStore.read(key));
    if (key === LINK) return this.#linked;
    if (key === BLANK) return { text: "", query: "" };
    return EXAMPLES.find(({ title }) => key === EXAMPLE + title);
  }
}
