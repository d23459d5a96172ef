/**
 * A term. A string is an atom going in, and an atom or a string coming out. A whole number is an
 * integer, and one past 2^53 is a bigint. A Map is a dict. `true`, `false` and `null` go in as atoms.
 */
export type Value =
  | number
  | bigint
  | string
  | boolean
  | null
  | Value[]
  | Map<string | number, Value>
  | { name: string; args: Value[] }
  | { numerator: number | bigint; denominator: number | bigint }
  | { variable: string };

export interface Options {
  /** In bytes: 256 MiB by default, and at most 512 MiB. Past it a program gets a resource error. */
  memoryLimit?: number;
  /** In milliseconds, for each query or load. */
  timeLimit?: number;
  /** The calls that each query or load may make. */
  inferenceLimit?: number;
  /** Strict ISO Prolog. */
  iso?: boolean;
  /** Takes standard output while the engine runs. By default it goes to the console. */
  output?: (text: string) => void;
  /** Likewise for `user_error` and messages. */
  errorOutput?: (text: string) => void;
}

export interface Diagnostic {
  /** False for a warning. */
  isError: boolean;
  message: string;
  file?: string;
  /** Lines and columns count from 1, and a column counts code points. */
  line?: number;
  column?: number;
  /** The message with its source line and a caret. */
  rendered: string;
}

export type Step =
  /** The slice is over, or the program sleeps. */
  | { kind: "running" }
  /** As the prompt shows it, without the full stop. `more` is false if nothing is left to try. */
  | { kind: "answer"; text: string; more: boolean }
  /** There are no more answers, or no query is open. */
  | { kind: "false" }
  | { kind: "error"; text: string }
  | { kind: "halt"; status: number };
