// Runs the user's program, in slices between which it hears from the page.

import { Engine, initSync, type Step } from "../../module/caprolog.js";
import { clipped } from "./backlog.ts";
import { Outbox } from "./outbox.ts";
import {
  type Line,
  MEMORY_LIMIT,
  PROGRAM_FILE,
  type Reply,
  type Request,
  type Run,
} from "./protocol.ts";

const SLICE_MILLISECONDS = 60;
const MOST_DIAGNOSTICS = 100;
const SETUP = `
:- set_stream(user_output, buffer(false)).
:- multifile prolog:grid_draw_hook/3.
prolog:grid_draw_hook(Recording, After, Last) :-
    system:format(string(Text), "~k", [Recording]),
    '$show_picture'(Text, After, Last).
`;

const post = (reply: Reply) => postMessage(reply);
const outbox = new Outbox((batch) => post({ kind: "batch", ...batch }));

let engine: Engine | undefined;
/** The program, if the engine holds all of it. */
let loaded: string | undefined;
let wantsAll = false;
let nextSlice: ReturnType<typeof setTimeout> | undefined;

function say(kind: Line["kind"], text: string, ending = ""): void {
  outbox.add({ kind, text: clipped(text) + ending });
}

function finish(kind: "waiting" | "done" | "stopped"): void {
  outbox.flush();
  post({ kind });
}

function newEngine(): Engine {
  const fresh = new Engine({
    memoryLimit: MEMORY_LIMIT,
    output: (text) => outbox.add({ kind: "output", text }),
    errorOutput: (text) => outbox.add({ kind: "message", text }),
  });
  fresh.define("$show_picture", 3, (recording, after, last) => {
    if (typeof recording !== "string") return false;
    outbox.add({ kind: "picture", recording, after: Number(after), last: Number(last) });
    return true;
  });
  fresh.consult("playground", SETUP);
  return fresh;
}

function load(program: string, announces: boolean): void {
  loaded = undefined;
  engine?.free();
  engine = newEngine();
  try {
    const all = engine.consult(PROGRAM_FILE, program);
    const diagnostics = all.slice(0, MOST_DIAGNOSTICS);
    for (const { isError, rendered } of diagnostics) say(isError ? "error" : "warning", rendered);
    if (all.length > diagnostics.length) {
      say("note", `${all.length - diagnostics.length} more errors and warnings are not shown.`);
    }
    if (announces) say("note", all.some((it) => it.isError) ? "Loaded, with errors." : "Loaded.");
    post({ kind: "loaded", diagnostics });
    loaded = program;
  } catch (error) {
    // The engine's own errors are plain. After a trap it must not be used again.
    if (!(error instanceof Error) || error.name !== "Error") throw error;
    say("error", `The load ended early: ${error.message}`);
    post({ kind: "loaded", diagnostics: [] });
  }
}

function run({ program, isFresh, query }: Run): void {
  if (isFresh || program !== loaded) load(program, query === undefined);
  if (query === undefined || loaded === undefined) {
    finish("done");
  } else {
    wantsAll = false;
    engine?.ask(query);
    solve();
  }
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
