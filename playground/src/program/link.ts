// A link carries a program after its `#`, which a browser sends to no server. It is JSON in gzip
// in base64url, and gzip's checksum tells a link that was cut short.

import { asProgram, type Program } from "./program.ts";

const MARK = "#program=";
const MOST_BYTES = 1_000_000;
const TOO_LARGE = "A link holds a program of at most 1 MB.";

export function hasProgram(hash: string): boolean {
  return hash.startsWith(MARK);
}

export async function toHash(program: Program): Promise<string> {
  const json = new Blob([JSON.stringify(program)]);
  if (json.size > MOST_BYTES) throw new RangeError(TOO_LARGE);
  const packed = new Response(json.stream().pipeThrough(new CompressionStream("gzip")));
  const bytes = new Uint8Array(await packed.arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return MARK + base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

async function unpack(base64: string): Promise<unknown> {
  const binary = atob(base64.replaceAll("-", "+").replaceAll("_", "/"));
  const bytes = Uint8Array.from(binary, (character) => character.charCodeAt(0));
  // A few bytes can unpack to a thousand times as many, so they go in a little at a time.
  let offset = 0;
  const source = new ReadableStream<BufferSource>({
    pull(controller) {
      if (offset >= bytes.length) return controller.close();
      controller.enqueue(bytes.subarray(offset, offset + 4096));
      offset += 4096;
    },
  });
  const reader = source.pipeThrough(new DecompressionStream("gzip")).getReader();
  const chunks = [];
  let size = 0;
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    size += chunk.value.length;
    if (size > MOST_BYTES) throw new RangeError(TOO_LARGE);
    chunks.push(chunk.value);
  }
  return JSON.parse(await new Blob(chunks).text());
}

/** Throws an error that can be shown as it is. */
export async function fromHash(hash: string): Promise<Program> {
  const value = await unpack(hash.slice(MARK.length)).catch((error) => {
    if (error instanceof RangeError) throw error;
  });
  const program = asProgram(value);
  if (!program) throw new Error("It is damaged, or was cut short.");
  return program;
}
