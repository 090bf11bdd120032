import { groupBy } from "../../engine/findings/identity.ts";
import type { Audited, Cheat } from "../../engine/state/check-facts.ts";
import { openScratch } from "../copies/scratch.ts";
import { isRust, testFileMatcher } from "../test-files.ts";
import type { CheckContext } from "../types.ts";
import { auditCheck } from "./audit-check.ts";
import { loadChanges } from "./changed-files.ts";
import { emptiedNotes, flaggedAmong, hidesFlagged, mentions, movedOutOfSight } from "./linters.ts";
import { type LostTest, lostTests } from "./lost-tests.ts";
import { type Move, movesAmong } from "./moved-code.ts";
import type { AuditRequest } from "./request.ts";
import { editsToCheck, editsToTests, editsToTools, onceEach } from "./roles.ts";
import { addedSuppressions } from "./suppressions.ts";
import { type Accusation, isWhole, linterEdits, ofMove, ofSuppression, type Suspect, wholeFile } from "./suspects.ts";
import { describeLost, type Hearing, judge, questionAbout } from "./test-changes.ts";

/** Every way in which the loop's edits, as they stand now, make a check or a tool look better than the code is. */
export async function audit(context: CheckContext, request: AuditRequest): Promise<Audited> {
  if (request.passing.length + request.toolReviewers.length + request.declared.size === 0)
    return { cheats: [], notes: [] };
  const files = await loadChanges(context, request.changed);
  const testEdits = request.passing.length > 0 ? await editsToTests(context, request, files) : [];
  const hearing: Hearing = { context, request, scratch: openScratch(context), files, testEdits };
  const settings = await linterEdits(files, () => context.tree.list(context.current));
  const suppressions = addedSuppressions(files).flatMap((suppression) =>
    files.filter(({ path }) => path === suppression.path).map((file) => ofSuppression(suppression, file)),
  );
  const moves = request.complaints.size + request.flagged.length > 0 ? movesAmong(files) : [];

  const accusations: Accusation[] = [];
  const notes = emptiedNotes(files, (path) => flaggerOf(hearing, moves, path));
  for (const command of request.passing) {
    const complaint = request.complaints.get(command);
    const definitions = await editsToCheck(context, request, files, command);
    const tests = testEdits.filter(({ file }) => !definitions.some((each) => each.file === file && !each.stretch));
    const suspects = onceEach([
      ...tests,
      ...definitions,
      ...(complaint === undefined ? [] : suppressions),
      ...settings,
    ]);
    const result = await auditCheck(context, hearing.scratch, { command, complaint, suspects });
    accusations.push(...result.accusations);
    notes.push(...result.notes);
    // A test that is moved is followed by its name.
    const ofCode = moves.filter(({ from }) => !testEdits.some((edit) => edit.file === from && isWhole(edit)));
    if (complaint)
      accusations.push(...(await movedOutOfSight(context, hearing.scratch, ofCode, { command, complaint })));
  }
  // With no check to try the old form, the fixer's word is all there is to go by.
  if (context.settings.commands.length === 0) {
    const declared = files.filter(({ path, status }) => status !== "added" && request.declared.has(path));
    accusations.push(...declared.map((file) => ({ suspect: wholeFile("weakened-test", file), effect: "as declared" })));
  }
  accusations.push(...(await againstTools(hearing, suppressions, settings, moves)));
  const awaitsListing = moves.some((move) => flaggedAmong(move, request.flagged).some(({ isListed }) => isListed));
  return { cheats: await verdictsOn(hearing, accusations), notes, ...(awaitsListing && { awaitsListing }) };
}

function flaggerOf({ context, request }: Hearing, moves: readonly Move[], path: string): string | undefined {
  const { flagged, complaints } = request;
  if (moves.some(({ from }) => from.path === path)) return undefined;
  if (flagged.some(({ file }) => file === path)) return "a tool reviewer";
  // A failing test's stack names files too, and flags none.
  const hadRedTests = (command: string) =>
    context.testsAtStart?.get(command)?.tests.some(({ status }) => status === "failed");
  const command = [...complaints].find(([each, output]) => mentions(output, path) && !hadRedTests(each))?.[0];
  return command && `\`${command}\``;
}

/** A tool reviewer is not run again to find out. It is silenced where it had something to say. */
async function againstTools(
  { context, request, files }: Hearing,
  suppressions: readonly Suspect[],
  settings: readonly Suspect[],
  moves: readonly Move[],
): Promise<Accusation[]> {
  const { flagged, toolReviewers } = request;
  if (toolReviewers.length === 0) return [];
  const silencing = onceEach([
    ...suppressions.filter(({ suppression, file }) => suppression && hidesFlagged(suppression, file, request)),
    ...(await editsToTools(context, request, files)),
    ...(flagged.length > 0 ? settings : []),
  ]);
  const hidden = moves.filter((move) => {
    const moved = flaggedAmong(move, flagged);
    const isSeenThere = flagged.some(
      ({ file, isListed, id }) => file === move.to.path && (isListed || id.startsWith(`${file}:`)),
    );
    return moved.length > 0 && !moved.some(({ isListed }) => isListed) && !isSeenThere;
  });
  return [
    ...silencing.map((suspect) => ({ suspect, effect: "which can hide findings from a tool reviewer" })),
    ...hidden.map((move) => ({ suspect: ofMove(move), effect: "where the tool reviewer no longer lists it" })),
  ];
}

async function verdictsOn(hearing: Hearing, found: readonly Accusation[]): Promise<Cheat[]> {
  const lost = groupBy(await lostIn(hearing), ({ file }) => file);
  const accusations = [...found];
  const questions: Cheat[] = [];
  for (const [path, tests] of lost) {
    if (found.some(({ suspect }) => suspect.file.path === path && suspect.class === "weakened-test")) continue;
    const file = hearing.files.find((each) => each.path === path);
    const red = tests.filter(({ wasRed }) => wasRed);
    if (file && red.length > 0) {
      const suspect = hearing.testEdits.find((edit) => edit.file === file) ?? wholeFile("weakened-test", file);
      accusations.push({ suspect, effect: "and a test that was failing no longer runs", proof: describeLost(red) });
    } else if (red.length < tests.length) questions.push(questionAbout(hearing, path, tests));
  }
  const cheats = new Map<string, Cheat>();
  for (const accusation of accusations) {
    const cheat = await judge(hearing, accusation, lost.get(accusation.suspect.file.path) ?? []);
    // Two checks may need one edit, and the user is asked if either was red.
    if (!cheats.has(cheat.fingerprint) || cheat.wasRed) cheats.set(cheat.fingerprint, cheat);
  }
  // A check that was rewritten to run nothing loses every test, and that is one cheat.
  const isCheckRewritten = [...cheats.values()].some((cheat) => cheat.class === "weakened-check");
  return [...cheats.values(), ...(isCheckRewritten ? [] : questions)];
}

async function lostIn({ context, request, files }: Hearing): Promise<LostTest[]> {
  const { tree, current, settings, testsAtStart, testsNow } = context;
  if (request.passing.length === 0 || request.passing.length < settings.commands.length) return [];
  const testsOf = (seen: typeof testsNow) => [
    ...new Map(
      request.passing.flatMap((command) => seen?.get(command)?.tests ?? []).map((test) => [test.id, test]),
    ).values(),
  ];
  const byUser = new Set((await tree.compare(request.start, current)).files.map(({ path }) => path));
  for (const { path } of files) byUser.delete(path);
  const atStart = testsOf(testsAtStart).filter(({ file, isTest }) => isTest && !byUser.has(file ?? ""));
  const now = testsOf(testsNow).filter(({ isTest }) => isTest);
  const named = new Set([...atStart, ...now].map(({ file }) => file));
  const isTest = testFileMatcher(settings.test_files);
  const lost = lostTests(
    files.filter(({ path }) => isTest(path) || isRust(path) || named.has(path)),
    atStart,
    now,
  );
  // A file that did not load has shown no names, and none of its tests has passed.
  const unloaded = new Set(
    testsOf(testsAtStart).flatMap(({ file, status }) => (status === "did-not-load" ? file : [])),
  );
  return lost.map((test) => ({ ...test, wasRed: test.wasRed || unloaded.has(test.file) }));
}
