import { filesOf } from "../../lib/engine/state/queries.ts";
import { piecesOfSource } from "../../lib/request/parts/pieces.ts";
import { report, World } from "./world.ts";

export const SIZE = 100;
export const sourceOf = (name) => `${name} one\n${name} two\n${"-".repeat(50)}\n`;

/** A target with one file a part. */
export function inParts(options = {}, { names = ["a", "b", "c"], basics = {} } = {}) {
  const world = new World();
  world.files = Object.fromEntries(names.map((name) => [`src/${name}.js`, sourceOf(name)]));
  world.survey = (files) => ({
    pieces: Object.entries(files).flatMap(([path, text]) =>
      path.startsWith("src/") ? piecesOfSource(path, text, SIZE) : [],
    ),
    oversized: [],
    notes: [],
  });
  return world.begin({ options: { part_size: SIZE, ...options }, basics: { scope: ["**"], ...basics } });
}

const subjectOf = (world, work) =>
  filesOf(world.ledger, work)
    ?.map((path) => path.slice(4, -3))
    .join("+") ?? "whole";
export const atWork = (world) => world.tasks.map(({ work }) => subjectOf(world, work) || "fit");
export const inFile = (name, line = 1, more = {}) => report(line, { file: `src/${name}.js`, ...more });

/** Answers every call of the review under way, and says what each was given. */
export function reviewAll(world, reports = {}, ruling = "resolved") {
  const { round } = world.ledger.run;
  const given = [];
  while (world.work?.kind === "review" && world.ledger.run.round === round) {
    const [subject] = atWork(world);
    given.push([subject, ...world.work.ids].join(" "));
    world.review(reports[subject] ?? [], ruling);
  }
  return given;
}
