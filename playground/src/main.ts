import { Prompt } from "./console/prompt.ts";
import { Transcript } from "./console/transcript.ts";
import { button, byId, enable } from "./dom.ts";
import { Painter } from "./engine/painter.ts";
import { Runner, type State } from "./engine/runner.ts";
import { ProgramPane } from "./program/pane.ts";

const STATUS: Record<State, string> = {
  starting: "Starting…",
  idle: "",
  running: "Running…",
  waiting: "There may be more.",
  stopping: "Stopping…",
};

async function compileModule(): Promise<WebAssembly.Module> {
  const response = await fetch(new URL("caprolog_bg.wasm", import.meta.url));
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  // Unlike compileStreaming, this works on a server that does not know the file's type.
  return WebAssembly.compile(await response.arrayBuffer());
}

const module = compileModule();
const transcript = new Transcript(new Painter(module));

const runner = new Runner(module, {
  show: (batch) => transcript.show(batch),
  loaded(program, diagnostics) {
    if (program === pane.editor.text) pane.editor.underline(diagnostics);
  },
  changed: showState,
});

const prompt = new Prompt({ ask, next: () => resume("next") });

const pane = new ProgramPane({
  opened({ query }) {
    runner.reset();
    prompt.offer(query);
    showState();
  },
  query: (): string => prompt.text || pane.shelf.program.query,
});

/** With an empty box it asks the last query again, and with none of those it only loads. */
function ask(): void {
  const query = prompt.take() || pane.shelf.program.query;
  if (query) {
    prompt.remember(query);
    pane.shelf.setQuery(query);
  }
  run(query || undefined);
}

function run(query?: string): void {
  transcript.scrollToEnd();
  runner.run(pane.editor.text, query);
}

function resume(how: "next" | "all"): boolean {
  if (runner.state !== "waiting") return false;
  transcript.scrollToEnd();
  runner.resume(how);
  return true;
}

button("run", ask);
button("load", () => run());
button("clear", () => transcript.clear());
const nextButton = button("next", () => resume("next"));
const allButton = button("all", () => resume("all"));
const stopButton = button("stop", () => runner.stop());

function showState(): void {
  const { state } = runner;
  enable(nextButton, state === "waiting");
  enable(allButton, state === "waiting");
  enable(stopButton, state === "waiting" || state === "running");
  byId("status", HTMLElement).textContent = STATUS[state];
  byId("transcript", HTMLElement).ariaBusy = String(state === "running");
  document.body.dataset.state = state;
  const again = pane.shelf.program.query.slice(0, 200).replace(/\s+/g, " ");
  prompt.hint = state === "waiting" ? "; for the next answer" : again || "Ask a query";
}

addEventListener("keydown", (event) => {
  if (event.defaultPrevented || event.isComposing || document.querySelector("dialog[open]")) return;
  const isCommand = event.ctrlKey || event.metaKey;
  if (event.key === "Escape") runner.stop();
  else if (isCommand && event.key === "Enter") ask();
  else if (isCommand && event.key === "s") run();
  else return;
  event.preventDefault();
});

if (pane.start()) ask();
// On a phone the keyboard would cover the page.
if (matchMedia("(pointer: fine)").matches) prompt.focus();
