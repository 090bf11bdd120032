import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, sep } from "node:path";
import { quietly } from "./journal.ts";

export interface Target {
  kind: string;
  name: string;
  /** Its first source file. */
  root: string;
  test: boolean;
  doctest: boolean;
}

export interface Workspace {
  root: string;
  targets: Target[];
}

interface Metadata {
  workspace_root: string;
  packages: { targets: { kind: string[]; name: string; src_path: string; test: boolean; doctest: boolean }[] }[];
}

const NAMED_KIND = /^(bin|test|example|bench)$/;
const TARGET_FLAG = /^--(lib|doc|all-targets|(bin|test|example)s?|bench(es)?|no-fail-fast|exact)(=|$)/;
const TAKES_VALUE =
  /^(-[pjFZ]|--(package|exclude|jobs|features|profile|target(-dir)?|(manifest|lockfile)-path|message-format|color|config|bin|test|example|bench|skip|test-threads|format|logfile|shuffle-seed))$/;

export function readWorkspace(args: readonly string[]): Workspace | undefined {
  const kept = args.filter(
    (word, index) => /^(\+|--manifest-path)/.test(word) || args[index - 1] === "--manifest-path",
  );
  const toolchain = kept[0]?.startsWith("+") ? kept.splice(0, 1) : [];
  const query = [...toolchain, "metadata", "--no-deps", "--offline", "--format-version=1", ...kept];
  return quietly(() => {
    const metadata: Metadata = JSON.parse(String(spawnSync("cargo", query, { maxBuffer: 2 ** 26 }).stdout));
    const targets = metadata.packages
      .flatMap((each) => each.targets)
      .filter(({ kind }) => kind[0] !== "custom-build")
      .map(({ kind: [kind = ""], name, src_path, test, doctest }) => {
        return { kind: NAMED_KIND.test(kind) ? kind : "lib", name, root: src_path, test, doctest };
      });
    return { root: metadata.workspace_root, targets };
  });
}

/** Cargo refuses two runners that both apply under a `cfg`. One for a named target simply wins over ours. */
export function hasOwnRunner(args: readonly string[]): boolean {
  const folders = [process.env.CARGO_HOME ?? join(homedir(), ".cargo")];
  for (let folder = process.cwd(), last = ""; folder !== last; [last, folder] = [folder, dirname(folder)]) {
    folders.push(join(folder, ".cargo"));
  }
  const files = folders.flatMap((folder) => [join(folder, "config.toml"), join(folder, "config")]);
  const texts = [...args, ...files.map((file) => quietly(() => readFileSync(file, "utf8")) ?? "")];
  return texts.some((text) => /cfg\([^[]*\brunner\s*=/.test(text));
}

/** The options of a `cargo test`, less those that choose targets and tests. It goes on after a failure. */
export function withoutTargets(words: readonly string[]): { options: string[]; libtestOptions: string[] } {
  const keep = (part: readonly string[]) =>
    part.filter((word, index) => {
      const flag = TAKES_VALUE.test(part[index - 1] ?? "") ? (part[index - 1] ?? "") : word;
      return flag.startsWith("-") && !TARGET_FLAG.test(flag);
    });
  const split = words.includes("--") ? words.indexOf("--") : words.length;
  return { options: [...keep(words.slice(0, split)), "--no-fail-fast"], libtestOptions: keep(words.slice(split + 1)) };
}

/** Flags for the targets that may hold these files, so that no other target has to compile. */
export function targetFlags({ targets }: Workspace, files: readonly string[]): string[] {
  const flags = files.flatMap((file) => {
    const own = targets.filter(({ root }) => root === file);
    const around = targets.filter(({ root }) => file.startsWith(dirname(root) + sep));
    const depth = Math.max(...around.map(({ root }) => dirname(root).length));
    const holders = own.length > 0 ? own : around.filter(({ root }) => dirname(root).length === depth);
    return holders.map(({ kind, name }) => (kind === "lib" ? "--lib" : `--${kind}=${name}`));
  });
  return [...new Set(flags)];
}
