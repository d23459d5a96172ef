import { fileURLToPath } from "node:url";

/** A path from the project's root. */
export function inProject(path: string): string {
  return fileURLToPath(new URL(`../../${path}`, import.meta.url));
}

export const SITE = inProject("playground/dist");
export const MODULE = inProject("playground/module");
