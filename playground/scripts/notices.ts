// The licences of what the site holds, from the packages' own files.

import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { inProject } from "./paths.ts";

interface Package {
  name: string;
  version: string;
  license: string;
  folder: string;
}

const TARGET = "wasm32-unknown-unknown";
const NOTICE_FILE = /^(licen[cs]e|copying|copyright|notice)/i;

function cargo(...args: string[]): string {
  // A module from CAPROLOG_WASM may have the feature `scripting`.
  const features = ["--locked", "--no-default-features", "--features", "wasm,scripting"];
  const options = { cwd: inProject(""), encoding: "utf8", maxBuffer: Infinity } as const;
  return execFileSync("cargo", [...args, ...features], options);
}

function crates(): Package[] {
  const tree = cargo("tree", "--target", TARGET, "-e", "normal,no-proc-macro", "--prefix", "none");
  const linked = new Set(tree.match(/^\S+ v\S+/gm));
  const metadata = cargo("metadata", "--format-version", "1", "--filter-platform", TARGET);
  const all: (Package & { manifest_path: string })[] = JSON.parse(metadata).packages;
  return all
    .filter(({ name, version }) => linked.has(`${name} v${version}`))
    .map((it) => ({ ...it, folder: dirname(it.manifest_path) }));
}

function npmPackages(files: string[]): Package[] {
  const folders = files.flatMap((it) => /.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(it) ?? []);
  return [...new Set(folders)].map((folder) => ({
    ...JSON.parse(readFileSync(join(folder, "package.json"), "utf8")),
    folder,
  }));
}

function textsOf({ folder }: Package): string[] {
  return readdirSync(folder, { withFileTypes: true })
    .filter((it) => it.isFile() && NOTICE_FILE.test(it.name))
    .map((it) => readFileSync(join(folder, it.name), "utf8").trim());
}

/** `bundled` has the paths of the bundle's sources. A text that packages share is given once. */
export function notices(bundled: string[]): string {
  const packages = [...crates(), ...npmPackages(bundled)];
  const holders = new Map<string, string[]>();
  for (const it of packages) {
    for (const text of textsOf(it)) holders.set(text, [...(holders.get(text) ?? []), it.name]);
  }
  const rule = "=".repeat(80);
  return [
    "This site holds code from these packages, or some of them.\n",
    "Rust's standard library: MIT OR Apache-2.0",
    ...packages.map(({ name, version, license }) => `${name} ${version}: ${license}`),
    ...[...holders].map(([text, names]) => `\n${rule}\n${names.join(", ")}\n${rule}\n\n${text}`),
  ].join("\n");
}
