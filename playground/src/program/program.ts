export interface Program {
  text: string;
  /** The query that goes with it: the latest that was asked. */
  query: string;
}

export function asProgram(value: unknown): Program | undefined {
  const { text, query } = Object(value);
  return typeof text === "string" && typeof query === "string" ? { text, query } : undefined;
}

const TITLE_LENGTH = 40;

/** The start of its first line that has words. */
export function titleOf({ text }: Program): string {
  const line = [...(/[\p{L}\p{N}].{0,80}/u.exec(text)?.[0].trim() ?? "Empty program")];
  return line.length > TITLE_LENGTH ? `${line.slice(0, TITLE_LENGTH).join("")}…` : line.join("");
}
