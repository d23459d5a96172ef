import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching, indentUnit } from "@codemirror/language";
import { lintGutter, lintKeymap, setDiagnostics } from "@codemirror/lint";
import { EditorState, type Extension, type Text } from "@codemirror/state";
import { EditorView, keymap, lineNumbers, placeholder } from "@codemirror/view";
import { type Diagnostic, PROGRAM_FILE } from "../engine/protocol.ts";
import { prolog } from "./language.ts";

/** The word or the character at a place. The engine counts characters, and the editor UTF-16. */
function rangeAt(text: Text, lineNumber: number, column: number): { from: number; to: number } {
  const line = text.line(Math.max(1, Math.min(lineNumber, text.lines)));
  // A pasted byte order mark is in no column.
  const count = line.from === 0 && line.text.startsWith("\uFEFF") ? column + 1 : column;
  const characters = [...line.text.trimEnd()];
  const before = characters.slice(0, Math.max(0, Math.min(count, characters.length) - 1)).join("");
  const word = /^([\p{L}\p{M}\p{N}_]+|.?)/u.exec(line.text.slice(before.length))?.[0] ?? "";
  const from = line.from + before.length;
  return { from, to: from + word.length };
}

export class Editor {
  #view: EditorView;
  #extensions: Extension;

  constructor(parent: HTMLElement, onEdit: (text: string) => void) {
    this.#extensions = [
      lineNumbers(),
      lintGutter(),
      EditorView.lineWrapping,
      history(),
      bracketMatching(),
      prolog,
      indentUnit.of("    "),
      placeholder("Write facts and rules here."),
      // Tab is left to move the focus, and Ctrl-Enter to run the query.
      keymap.of([
        ...defaultKeymap.filter(({ key }) => key !== "Mod-Enter"),
        ...historyKeymap,
        ...lintKeymap,
      ]),
      EditorView.contentAttributes.of({ "aria-label": "Program" }),
      EditorView.updateListener.of(({ docChanged }) => docChanged && onEdit(this.text)),
    ];
    this.#view = new EditorView({ parent });
  }

  get text(): string {
    return this.#view.state.doc.toString();
  }

  /** Starts a new history too, so that Undo cannot bring one program's text into another. */
  open(text: string): void {
    const doc = text.replace(/^\uFEFF/, "");
    this.#view.setState(EditorState.create({ doc, extensions: this.#extensions }));
    this.#view.scrollDOM.scrollTo(0, 0);
  }

  underline(diagnostics: Diagnostic[]): void {
    const { state } = this.#view;
    const marks = diagnostics.flatMap(({ file, line, column, isError, message }) => {
      if (file !== PROGRAM_FILE || line === undefined) return [];
      const severity = isError ? ("error" as const) : ("warning" as const);
      return { ...rangeAt(state.doc, line, column ?? 1), severity, message };
    });
    this.#view.dispatch(setDiagnostics(state, marks));
  }

  focus(): void {
    this.#view.focus();
  }
}
