import { join } from "node:path";
import { Readable } from "node:stream";
import { setImmediate } from "node:timers/promises";
import type { Snapshot } from "../../engine/state/tree-facts.ts";
import { InputError } from "../../errors.ts";
import { stampOf, statOf } from "../disk.ts";
import { childOf, joinNul, onDisk, parentOf, splitNul } from "../names.ts";
import { amendTree } from "./amend-tree.ts";
import { currentState } from "./git-state.ts";
import { frozenGuide, liveGuide } from "./guides.ts";
import * as records from "./records.ts";
import { withScratch } from "./scratch.ts";
import { createStore, linkObjects, storeGit } from "./store.ts";
import { emptySurvey, notesOn, notesOnLateGlobs, surveyFiles, surveyIgnored } from "./survey.ts";
import type { Repository, TakenSnapshot, TreeOptions } from "./types.ts";
import { namesOf, type Walk, walkTree } from "./walk.ts";

const ADD_FILES = ["update-index", "--add", "--remove", "--replace", "-z", "--stdin"];
const BATCH_SIZE = 500;

export async function takeSnapshot(repository: Repository, options: TreeOptions, baseline?: Snapshot) {
  const { root } = repository;
  if (!statOf(root)) throw new InputError(`The working tree ${root} is gone.`, "Put it back, or start a new run.");
  createStore(options.store);
  return withScratch(options.store, "snapshot", (scratch) => {
    if (!baseline) return firstSnapshot(repository, options, scratch);
    return laterSnapshot(repository, options, scratch, records.loadRecord(options.store, baseline.id).baseline);
  });
}

async function firstSnapshot(repository: Repository, options: TreeOptions, scratch: string): Promise<TakenSnapshot> {
  const { store } = options;
  // An index of this snapshot's own, so that no lock is ever shared or left behind.
  const work = { root: repository.root, index: join(scratch, "index") };
  const checkouts = new Map<string, records.Checkout>();
  const walk = await walkTree(work.root, liveGuide(repository, options, checkouts));
  for (const { commonDir } of checkouts.values()) linkObjects(store, commonDir);
  const umask = process.umask();
  const files = [...walk.listings].flatMap(([folder, { files }]) =>
    namesOf(files).map((name) => childOf(folder, name)),
  );
  const survey = emptySurvey();
  const input = Readable.from(inBatches(files.sort(), (batch) => surveyFiles(survey, work.root, batch, umask)));
  await storeGit(store, ADD_FILES, { work, input });
  const stored = (await storeGit(store, ["write-tree", "--missing-ok"], { work })).toString().trim();
  const shared = { stored, protect: [...options.protect], umask, modes: survey.modes };
  const baseline: records.Baseline = {
    ...shared,
    exclude: [...options.exclude],
    unsure: [...survey.recent, ...survey.dropped.map((path): [string, string] => [path, ""])],
    listings: [...walk.listings],
    checkouts: [...checkouts],
  };
  const snapshot = records.saveRecord(store, {
    baseline: records.saveBaseline(store, baseline, work.index),
    ...shared,
    watched: survey.watched,
    ignored: surveyIgnored(work.root, walk),
    git: [...checkouts].map(([folder, { state }]) => [folder, state]),
  });
  return { snapshot, notes: notesOn(survey, walk) };
}

/** Asks the baseline's index which files may have changed, and reads only those. */
async function laterSnapshot(repository: Repository, options: TreeOptions, scratch: string, key: string) {
  const { store } = options;
  const work = { root: repository.root, index: records.baselineIndex(store, key) };
  const [touched, { baseline, walk, doubtful, git }] = await Promise.all([
    storeGit(store, ["diff-files", "-z", "--name-only"], { work }).then(splitNul),
    lookAround(repository, options, key),
  ]);
  const { umask, protect } = baseline;
  const { added, removed } = namesChanged(baseline, walk);
  const suspects = new Set([...touched, ...doubtful, ...added, ...removed]);
  // Looking up a path that the walk did not find could lead through a symbolic link, or to another letter case.
  const isListed = (path: string) => walk.listings.has(parentOf(path)) && !removed.has(path);
  const survey = emptySurvey();
  const taken = surveyFiles(survey, work.root, [...suspects].filter(isListed).sort(), umask);
  const forgotten = [...[...suspects].filter((path) => !isListed(path)), ...survey.dropped];
  const snapshot = records.saveRecord(store, {
    baseline: key,
    stored: await amendTree({ root: work.root, store, scratch, base: baseline.stored, forgotten, taken }),
    protect,
    umask,
    modes: [...baseline.modes.filter(([path]) => !suspects.has(path)), ...survey.modes].sort(byPath),
    watched: survey.watched,
    ignored: surveyIgnored(work.root, walk),
    git,
  });
  return { snapshot, notes: [...notesOn(survey, walk), ...notesOnLateGlobs(options.protect, protect)] };
}

async function lookAround(repository: Repository, options: TreeOptions, key: string) {
  const { root } = repository;
  const baseline = records.loadBaseline(options.store, key);
  const walk = await walkTree(root, frozenGuide(repository, options, baseline));
  const doubtful = baseline.unsure.filter(([path, stamp]) => stamp !== stampOf(statOf(onDisk(root, path))));
  const git: records.SnapshotRecord["git"] = [];
  for (const [folder, checkout] of baseline.checkouts) {
    const isThere = folder === "" || (walk.listings.has(folder) && statOf(join(root, folder, ".git")));
    if (isThere) git.push([folder, await currentState(join(root, folder), checkout)]);
  }
  return { baseline, walk, doubtful: doubtful.map(([path]) => path), git };
}

function namesChanged(baseline: records.Baseline, { listings }: Walk) {
  const known = new Map(baseline.listings);
  return { added: filesOnlyIn(listings, known), removed: filesOnlyIn(known, listings) };
}

function filesOnlyIn(these: Walk["listings"], those: Walk["listings"]): Set<string> {
  const paths = new Set<string>();
  for (const [folder, { files }] of these) {
    const otherFiles = those.get(folder)?.files;
    if (files === otherFiles) continue;
    const others = new Set(namesOf(otherFiles));
    for (const name of namesOf(files)) if (!others.has(name)) paths.add(childOf(folder, name));
  }
  return paths;
}

/** Lets git hash one batch while we look at the next. */
async function* inBatches(paths: readonly string[], select: (batch: string[]) => string[]) {
  for (let at = 0; at < paths.length; at += BATCH_SIZE) {
    yield joinNul(select(paths.slice(at, at + BATCH_SIZE)));
    await setImmediate();
  }
}

function byPath([left]: [string, unknown], [right]: [string, unknown]): number {
  return left < right ? -1 : 1;
}
