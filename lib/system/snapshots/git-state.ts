import { readFileSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { cleanText } from "../../text.ts";
import { digestOf, ifThere, namesIn, stampOf, statOf, textOf } from "../disk.ts";
import { git, gitBytes, NO_HOOKS, tryGit } from "../git/git.ts";
import { splitNul } from "../names.ts";
import type { Checkout, GitState } from "./records.ts";
import type { Repository } from "./types.ts";

type Places = Pick<Checkout, "gitDir" | "commonDir" | "hooksDir">;

/** Reads a repository's settings, its state and the names that it tracks. */
export async function inspectCheckout({ root, gitDir, commonDir }: Repository) {
  const stamp = stampGitFiles(gitDir, commonDir);
  const [settings, { entries, ...answers }] = await Promise.all([readSettings(root), askGit(root)]);
  const pathSetting = (key: string, fallback: string) =>
    resolve(root, (settings.get(key) ?? fallback).replace(/^~(?=\/)/, homedir));
  const places = { gitDir, commonDir, hooksDir: pathSetting("core.hookspath", join(commonDir, "hooks")) };
  const configHome = process.env.XDG_CONFIG_HOME || join(homedir(), ".config");
  const ruleFiles = [pathSetting("core.excludesfile", join(configHome, "git/ignore")), join(commonDir, "info/exclude")];
  const checkout: Checkout = {
    ...places,
    rules: ruleFiles.map((file) => cleanText(textOf(file))).join("\n"),
    ignoreCase: /^(true|yes|on|1)$/i.test(settings.get("core.ignorecase") ?? ""),
    stamp,
    state: { ...answers, ...digestSettings(places) },
  };
  return { checkout, tracked: splitNul(entries).map((entry) => entry.slice(entry.indexOf("\t") + 1)) };
}

/** The state now. Git is asked only if its files have been written since the baseline. */
export async function currentState(root: string, checkout: Checkout): Promise<GitState> {
  const untouched = stampGitFiles(checkout.gitDir, checkout.commonDir) === checkout.stamp;
  const { branch, commit, index, stash } = untouched ? checkout.state : await askGit(root);
  return { branch, commit, index, stash, ...digestSettings(checkout) };
}

async function readSettings(root: string): Promise<Map<string, string>> {
  const entries = (await git(root, ["config", "--list", "-z"])).split("\0");
  const theirs = entries.filter((entry) => entry !== `core.hookspath\n${NO_HOOKS}`).map((entry) => entry.split("\n"));
  return new Map(theirs.map(([key = "", value = "true"]) => [key, value]));
}

async function askGit(root: string) {
  const [entries, branch, commit, stash] = await Promise.all([
    gitBytes(root, ["ls-files", "-z", "--stage", "-v"]),
    tryGit(root, ["symbolic-ref", "--quiet", "HEAD"]),
    tryGit(root, ["rev-parse", "--quiet", "--verify", "HEAD"]),
    tryGit(root, ["rev-list", "--walk-reflogs", "refs/stash", "--"]),
  ]);
  return {
    entries,
    branch: branch ?? "",
    commit: commit ?? "",
    index: digestOf(entries),
    stash: digestOf(stash ?? ""),
  };
}

function stampGitFiles(gitDir: string, commonDir: string): string {
  const head = textOf(join(gitDir, "HEAD"));
  const branch = /^ref: (.+)/.exec(head)?.[1] ?? "HEAD";
  const own = ["index", "reftable/tables.list"].map((name) => join(gitDir, name));
  const shared = [branch, "packed-refs", "refs/stash", "logs/refs/stash", "reftable/tables.list"];
  const files = [...own, ...shared.map((name) => join(commonDir, name))];
  return digestOf([head, ...files.map((file) => stampOf(statOf(file)))].join("\n"));
}

function digestSettings({ gitDir, commonDir, hooksDir }: Places): Pick<GitState, "config" | "hooks"> {
  const configs = [join(commonDir, "config"), join(gitDir, "config.worktree")].map(textOf);
  const hooks = [...new Set([join(commonDir, "hooks"), hooksDir])].flatMap(describeHooks);
  return { config: digestOf(configs.map(withoutBranches).join("\0")), hooks: digestOf(hooks.join("\0")) };
}

/** A new branch brings a section of its own, and another run or an editor may add one at any time. */
function withoutBranches(config: string): string {
  return config
    .split(/^(?=[ \t]*\[)/m)
    .filter((section) => !/^\s*\[branch "[^"\n]*"\]\s*\n/.test(section))
    .join("");
}

function describeHooks(folder: string): string[] {
  return namesIn(folder)
    .filter((name) => !name.endsWith(".sample"))
    .sort()
    .map((name) => {
      const path = join(folder, name);
      const stats = ifThere(() => statSync(path));
      const content = stats?.isFile() ? ifThere(() => readFileSync(path)) : undefined;
      return `${name} ${stats?.mode} ${digestOf(content ?? "")}`;
    });
}

/** One phrase for each part that differs. */
export function describeGitChange(folder: string, before: GitState, after: GitState | undefined): string[] {
  if (!after) return [`the repository in ${folder} is gone`];
  const phrases = [
    (before.branch !== after.branch || before.commit !== after.commit) && "HEAD moved",
    before.index !== after.index && "the index changed",
    before.stash !== after.stash && "the stash changed",
    before.config !== after.config && "the git config changed",
    before.hooks !== after.hooks && "the git hooks changed",
  ];
  return phrases.filter((phrase) => phrase !== false).map((phrase) => (folder ? `${phrase} in ${folder}` : phrase));
}
