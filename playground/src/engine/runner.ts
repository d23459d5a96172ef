// The page's side of the solver's worker, which it replaces when that crashes or will not stop.

import { clipped } from "./backlog.ts";
import type { Batch, Diagnostic, Line, Reply, Request } from "./protocol.ts";

/** `waiting` is after an answer that may have others. */
export type State = "starting" | "idle" | "running" | "waiting" | "stopping";

export interface Listener {
  show(batch: Batch): void;
  loaded(program: string, diagnostics: Diagnostic[]): void;
  changed(state: State): void;
}

/** A load, or one long built-in, does not hear Stop. */
const PATIENCE_MILLISECONDS = 2000;
const AFTER_RESTART = "Asserted facts are gone, and the next query loads your program again.";

export class Runner {
  #state: State = "starting";
  #module: WebAssembly.Module | undefined;
  #worker: Worker | undefined;
  #program = "";
  #isStale = false;
  #onStopped = () => {};
  /** Stopping takes time, so what the user asks for waits its turn. */
  #turn: Promise<void>;

  constructor(
    module: Promise<WebAssembly.Module>,
    private readonly listener: Listener,
  ) {
    const worker = this.#spawn();
    this.#turn = module
      .then((compiled) => {
        this.#module = compiled;
        worker.postMessage({ kind: "start", module: compiled } satisfies Request);
      })
      .catch((error) => this.#say("error", `The engine could not be loaded (${error}).`))
      .then(() => this.#enter("idle"));
  }

  get state(): State {
    return this.#state;
  }

  /** Loads the program if it has changed, or if there is no query. Then asks the query. */
  run(program: string, query?: string): void {
    this.#enqueue(async () => {
      await this.#stop();
      if (query !== undefined) this.#say("query", query);
      if (!this.#module) {
        this.#say("error", "There is no engine. Reload the page to try again.");
        return;
      }
      if (!this.#worker) {
        this.#spawn();
        this.#send({ kind: "start", module: this.#module });
      }
      this.#send({ kind: "run", program, query, isFresh: this.#isStale || query === undefined });
      this.#program = program;
      this.#isStale = false;
      this.#enter("running");
    });
  }

  resume(kind: "next" | "all"): void {
    if (this.#state !== "waiting") return;
    this.#send({ kind });
    this.#enter("running");
  }

  stop(): void {
    this.#enqueue(() => this.#stop());
  }

  /** Stops, and has the next query load its program whatever is loaded now. */
  reset(): void {
    this.#enqueue(() => {
      this.#isStale = true;
      return this.#stop();
    });
  }

  #enqueue(action: () => Promise<void>): void {
    this.#turn = this.#turn.then(action).catch((error) => this.#abandon("error", String(error)));
  }

  async #stop(): Promise<void> {
    if (this.#state === "idle") return;
    const wasRunning = this.#state === "running";
    this.#enter("stopping");
    this.#send({ kind: "stop" });
    const timer = setTimeout(
      () => this.#abandon("note", `Stopped, by restarting the engine. ${AFTER_RESTART}`),
      PATIENCE_MILLISECONDS,
    );
    await new Promise<void>((resolve) => {
      this.#onStopped = resolve;
    });
    clearTimeout(timer);
    if (wasRunning && this.#worker) this.#say("note", "Stopped.");
    this.#enter("idle");
  }

  #spawn(): Worker {
    const worker = new Worker(new URL("solver.worker.js", import.meta.url), { type: "module" });
    worker.onmessage = ({ data }: MessageEvent<Reply>) => this.#hear(data);
    worker.onerror = () => this.#abandon("error", "The engine's worker could not be started.");
    this.#worker = worker;
    return worker;
  }

  #hear(reply: Reply): void {
    switch (reply.kind) {
      case "batch":
        this.listener.show(reply);
        break;
      case "loaded":
        this.listener.loaded(this.#program, reply.diagnostics);
        break;
      case "waiting":
      case "done":
        if (this.#state === "running") this.#enter(reply.kind === "done" ? "idle" : "waiting");
        break;
      case "stopped":
        this.#onStopped();
        break;
      case "crashed":
        this.#abandon(
          "error",
          "The engine crashed, most likely because the browser gave it no more memory " +
            `(${reply.reason}). ${AFTER_RESTART}`,
        );
        break;
    }
  }

  #abandon(kind: Line["kind"], text: string): void {
    if (this.#worker) {
      this.#worker.onmessage = null;
      this.#worker.terminate();
      this.#worker = undefined;
    }
    this.#say(kind, text);
    this.#onStopped();
    if (this.#state !== "starting") this.#enter("idle");
  }

  #send(request: Request): void {
    this.#worker?.postMessage(request);
  }

  #say(kind: Line["kind"], text: string): void {
    this.listener.show({ pieces: [{ kind, text: clipped(text) }], hasLostStart: false });
  }

  #enter(state: State): void {
    this.#state = state;
    this.listener.changed(state);
  }
}
