// What the page and its workers say to each other.

import type { Diagnostic } from "../../module/caprolog.js";

export type { Diagnostic };

/** A search from grid_draw/3, which can be drawn at each step from 0 to `last`. */
export interface Picture {
  kind: "picture";
  recording: string;
  after: number;
  last: number;
}

/** What the program wrote. It runs on from one piece to the next. */
export interface Written {
  kind: "output" | "message";
  text: string;
}

export interface Line {
  kind: "query" | "answer" | "failure" | "error" | "warning" | "note";
  text: string;
}

export type Piece = Picture | Written | Line;

export interface Batch {
  pieces: Piece[];
  /** Whether so much came that the start of it is gone. */
  hasLostStart: boolean;
}

export interface Run {
  kind: "run";
  program: string;
  /** Whether to load the program even if it is the one that is loaded. */
  isFresh: boolean;
  query: string | undefined;
}

export type Request =
  { kind: "start"; module: WebAssembly.Module } | Run | { kind: "next" | "all" | "stop" };

export type Reply =
  | ({ kind: "batch" } & Batch)
  | { kind: "loaded"; diagnostics: Diagnostic[] }
  | { kind: "waiting" | "done" | "stopped" }
  | { kind: "crashed"; reason: string };

export interface FrameRequest {
  module: WebAssembly.Module;
  recording: string;
  step: number;
}

export type FrameReply = { svg: string } | { error: string };

export const PROGRAM_FILE = "program.pl";
/** The module grows to a few times this when a program meets it, and never shrinks. */
export const MEMORY_LIMIT = 128 * 2 ** 20;
