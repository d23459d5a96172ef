// The editor with its menu and buttons, kept in step with the shelf and the address.

import { button, byId, element, enable } from "../dom.ts";
import { PROGRAM_FILE } from "../engine/protocol.ts";
import { Editor } from "./editor.ts";
import { fromHash, hasProgram, toHash } from "./link.ts";
import { type Program, titleOf } from "./program.ts";
import { type Entry, Shelf } from "./shelf.ts";

const UNSAVED =
  "This browser is not saving your work, so it will be gone when you leave. " +
  "Keep it with Download or Link.";

export interface PaneListener {
  opened(program: Program): void;
  /** The query that a link should carry. */
  query(): string;
}

function group(label: string, entries: Entry[]): HTMLElement[] {
  const options = entries.map(({ key, title }) => element("option", { value: key }, title));
  return options.length > 0 ? [element("optgroup", { label }, ...options)] : [];
}

function inWords(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export class ProgramPane {
  readonly shelf = new Shelf();
  readonly editor = new Editor(byId("editor", HTMLElement), (text) => this.#edited(text));
  #menu = byId("menu", HTMLSelectElement);
  #notice = byId("notice", HTMLElement);
  #deleteButton = button("delete", () => this.#delete());

  constructor(private readonly listener: PaneListener) {
    this.#menu.addEventListener("change", () => {
      this.shelf.open(this.#menu.value);
      this.#opened();
    });
    button("new", () => {
      this.shelf.openBlank();
      this.#opened();
      this.editor.focus();
    });
    button("share", () => void this.#share());
    button("download", () => this.#download());
    addEventListener("hashchange", () => void this.#followLink());
    addEventListener("storage", () => this.#fillMenu());
    addEventListener("beforeunload", (event) => {
      if (this.shelf.hasUnsaved) event.preventDefault();
    });
  }

  /** Opens the link's program or the last one, and tells whether it is safe to run unasked. */
  start(): boolean {
    const isLinked = hasProgram(location.hash);
    this.#show();
    this.#tell("");
    void this.#followLink();
    return !isLinked && this.shelf.isExample;
  }

  async #followLink(): Promise<void> {
    const { hash } = location;
    if (!hasProgram(hash)) return;
    try {
      const program = await fromHash(hash);
      if (hash !== location.hash) return;
      this.shelf.openLinked(program);
      this.#opened();
    } catch (error) {
      this.#tell(`The link could not be opened. ${inWords(error)}`);
      history.replaceState(null, "", location.pathname + location.search);
    }
  }

  #show(): void {
    this.editor.open(this.shelf.program.text);
    this.#fillMenu();
    this.listener.opened(this.shelf.program);
  }

  #opened(): void {
    this.#show();
    this.#settle();
  }

  #edited(text: string): void {
    const label = () => this.shelf.key + titleOf(this.shelf.program);
    const before = label();
    this.shelf.edit(text);
    if (label() !== before) this.#fillMenu();
    this.#settle();
  }

  /** A link left in the address would be opened by a reload, in place of the user's program. */
  #settle(): void {
    if (!this.shelf.isLink && hasProgram(location.hash)) {
      history.replaceState(null, "", location.pathname + location.search);
    }
    this.#tell("");
  }

  #tell(problem: string): void {
    const text = [problem, this.shelf.hasUnsaved ? UNSAVED : ""].join(" ").trim();
    if (this.#notice.textContent !== text) this.#notice.textContent = text;
  }

  #fillMenu(): void {
    this.#menu.replaceChildren(
      ...group("Your programs", this.shelf.own()),
      ...group("Examples", this.shelf.examples()),
    );
    this.#menu.value = this.shelf.key;
    enable(this.#deleteButton, this.shelf.isOwn);
  }

  #delete(): void {
    if (!confirm(`Delete “${titleOf(this.shelf.program)}”? This cannot be undone.`)) return;
    this.shelf.remove();
    this.#opened();
  }

  async #share(): Promise<void> {
    try {
      const hash = await toHash({ text: this.editor.text, query: this.listener.query() });
      const field = byId("link", HTMLInputElement);
      field.value = new URL(hash, location.href).href;
      byId("sharing", HTMLDialogElement).showModal();
      field.select();
    } catch (error) {
      this.#tell(`No link could be made. ${inWords(error)} Use Download instead.`);
    }
  }

  #download(): void {
    const href = URL.createObjectURL(new Blob([this.editor.text], { type: "text/x-prolog" }));
    element("a", { href, download: PROGRAM_FILE }).click();
    URL.revokeObjectURL(href);
  }
}
