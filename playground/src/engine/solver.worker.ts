// Runs the user's program, in slices between which it hears from the page.

import { Engine, initSync, type Step } from "../../module/caprolog.js";
import { clipped } from "./backlog.ts";
import { Outbox } from "./outbox.ts";
import {
  type Diagnostic,
  type Line,
  MEMORY_LIMIT,
  PROGRAM_FILE,
  type Reply,
  type Request,
  type Run,
} from "./protocol.ts";

const SLICE_MILLISECONDS = 60;
const MOST_DIAGNOSTICS = 100;
const MOST_WRITTEN = 10_000;
const SETUP = `
:- set_stream(user_output, buffer(false)).
:- multifile prolog:grid_draw_hook/3.
prolog:grid_draw_hook(Recording, After, Last) :-
    system:format(string(Text), "~k", [Recording]),
    '$show_picture'(Text, After, Last).
prolog:main_goal_hook(Goal) :-
    system:nb_setval('$main_goal', Goal),
    '$has_main_goal'.
`;
const MAIN_QUERY = "system:nb_getval('$main_goal', _Goal), once(_Goal)";
/** The first line of an error or a warning, which a load that ends early writes out. */
const HEADING = /^(?<file>\S+):(?<line>\d+):(?<column>\d+): (?<kind>error|warning): (?<message>.*)/;

const post = (reply: Reply) => postMessage(reply);
const outbox = new Outbox((batch) => post({ kind: "batch", ...batch }));

let engine: Engine | undefined;
/** The program that the engine holds, unless a query has halted it. */
let loaded: string | undefined;
/** While a program loads, the errors and warnings that have been written out. */
let written: Diagnostic[] | undefined;
/** Whether the goal of initialization(Goal, main) has yet to end, and what is asked after it. */
let isMainDue = false;
let afterMain: string | undefined;
let wantsAll = false;
let nextSlice: ReturnType<typeof setTimeout> | undefined;

function say(kind: Line["kind"], text: string, ending = ""): void {
  outbox.add({ kind, text: clipped(text) + ending });
}

function finish(kind: "waiting" | "done" | "stopped"): void {
  outbox.flush();
  post({ kind });
}

function takeMessage(text: string): void {
  const rendered = text.trim();
  const { file, line, column, kind, message } = (written && HEADING.exec(rendered)?.groups) ?? {};
  if (written && message && written.length < MOST_WRITTEN) {
    const place = { file, line: Number(line), column: Number(column) };
    written.push({ ...place, isError: kind === "error", message, rendered });
  } else {
    outbox.add({ kind: "message", text });
  }
}

function newEngine(): Engine {
  const fresh = new Engine({
    memoryLimit: MEMORY_LIMIT,
    output: (text) => outbox.add({ kind: "output", text }),
    errorOutput: takeMessage,
  });
  fresh.define("$show_picture", 3, (recording, after, last) => {
    if (typeof recording !== "string") return false;
    outbox.add({ kind: "picture", recording, after: Number(after), last: Number(last) });
    return true;
  });
  fresh.define("$has_main_goal", 0, () => {
    if (written) isMainDue = true;
  });
  fresh.consult("playground", SETUP);
  return fresh;
}

function showDiagnostics(all: Diagnostic[]): void {
  const diagnostics = all.slice(0, MOST_DIAGNOSTICS);
  for (const { isError, rendered } of diagnostics) say(isError ? "error" : "warning", rendered);
  if (all.length > diagnostics.length) {
    say("note", `${all.length - diagnostics.length} more errors and warnings are not shown.`);
  }
  post({ kind: "loaded", diagnostics });
}

function load(program: string, announces: boolean): void {
  engine?.free();
  engine = newEngine();
  loaded = program;
  written = [];
  try {
    const all = engine.consult(PROGRAM_FILE, program);
    showDiagnostics(all);
    if (announces) say("note", all.some((it) => it.isError) ? "Loaded, with errors." : "Loaded.");
  } catch (error) {
    // The engine's own errors are plain. After a trap it must not be used again.
    if (!(error instanceof Error) || error.name !== "Error") throw error;
    showDiagnostics(written);
    isMainDue = false;
    // A program for a terminal often ends its initialization with halt, and can still be asked.
    if (error.message.startsWith("the program halted")) {
      say("note", `While loading, ${error.message}.`);
    } else {
      say("error", `The load ended early: ${error.message}`);
      loaded = undefined;
    }
  }
  written = undefined;
}

function run({ program, isFresh, query }: Run): void {
  isMainDue = false;
  if (isFresh || program !== loaded) load(program, query === undefined);
  afterMain = query;
  ask(isMainDue ? MAIN_QUERY : query);
}

function ask(query: string | undefined): void {
  if (query === undefined || loaded === undefined) {
    finish("done");
  } else {
    wantsAll = false;
    engine?.ask(query);
    solve();
  }
}

function endMain(step: Step): void {
  if (step.kind === "false") say("warning", "warning: the main goal failed");
  if (step.kind === "error") report(step);
  if (step.kind === "halt" && step.status !== 0) {
    say("note", `The main goal halted with status ${step.status}.`);
  }
  isMainDue = false;
  ask(afterMain);
}

function report(step: Step): void {
  switch (step.kind) {
    case "answer":
      say("answer", step.text, step.more ? " ;" : ".");
      break;
    case "false":
      say("failure", "false.");
      break;
    case "error":
      // A syntax error comes with its place and its label.
      say("error", /^.*error: /.test(step.text) ? step.text : `error: ${step.text}`);
      break;
    case "halt":
      say("note", `The program halted with status ${step.status}. The next query loads it again.`);
      loaded = undefined;
      break;
  }
}

function solve(): void {
  const end = performance.now() + SLICE_MILLISECONDS;
  for (let left = SLICE_MILLISECONDS; engine && left > 0; left = end - performance.now()) {
    const step = engine.step(left);
    if (step.kind === "running") break;
    if (isMainDue) {
      endMain(step);
      return;
    }
    report(step);
    const hasMore = step.kind === "answer" && step.more;
    if (!(hasMore && wantsAll)) {
      finish(hasMore ? "waiting" : "done");
      return;
    }
  }
  outbox.offer();
  nextSlice = setTimeout(() => guarded(solve));
}

function handle(request: Request): void {
  switch (request.kind) {
    case "start":
      initSync({ module: request.module });
      break;
    case "run":
      run(request);
      break;
    case "next":
    case "all":
      wantsAll = request.kind === "all";
      solve();
      break;
    case "stop":
      clearTimeout(nextSlice);
      engine?.stop();
      finish("stopped");
      break;
  }
}

function guarded(action: () => void): void {
  try {
    action();
  } catch (error) {
    outbox.flush();
    post({ kind: "crashed", reason: String(error) });
    close();
  }
}

self.onmessage = ({ data }: MessageEvent<Request>) => guarded(() => handle(data));
