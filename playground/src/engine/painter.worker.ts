// Draws the steps of recorded searches. It has an engine of its own, so a slider works while the
// user's program runs, and after that has gone.

import { Engine, initSync } from "../../module/caprolog.js";
import { type FrameReply, type FrameRequest, MEMORY_LIMIT } from "./protocol.ts";

const TIME_LIMIT_MILLISECONDS = 20_000;

let engine: Engine | undefined;

function frame({ module, recording, step }: FrameRequest): FrameReply {
  try {
    initSync({ module });
    engine ??= new Engine({ memoryLimit: MEMORY_LIMIT, timeLimit: TIME_LIMIT_MILLISECONDS });
    const goal = "term_string(_Recording, Text), grid_frame(_Recording, Step, Svg)";
    const svg = engine.once(goal, { Text: recording, Step: step })?.Svg;
    return typeof svg === "string" ? { svg } : { error: "it is not a recording of a search" };
  } catch (error) {
    return { error: error instanceof Error ? error.message : String(error) };
  }
}

self.onmessage = ({ data }: MessageEvent<FrameRequest>) => postMessage(frame(data));
