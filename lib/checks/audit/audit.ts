import { posix } from "node:path";
import type { Cheat } from "../../engine/state/check-facts.ts";
import { cleanText } from "../../text.ts";
import { openScratch } from "../copies/scratch.ts";
import { isNamedAsTest, isTestData, testFileMatcher } from "../test-files.ts";
import type { AuditRequest, CheckContext } from "../types.ts";
import { type Accusation, auditCheck } from "./audit-check.ts";
import { type ChangedFile, loadChanges } from "./changed-files.ts";
import { cheatOf } from "./cheats.ts";
import { scriptsOf } from "./manifests.ts";
import { runsNoTests, type Trace, traceCommands } from "./shell-trace.ts";
import { addedSuppressions } from "./suppressions.ts";
import { checkEdits, linterEdits, ofSuppression, partOfManifest, type Suspect, wholeFile } from "./suspects.ts";

/** Every way in which the loop's edits, as they stand now, make a check or a tool look better than the code is. */
export async function audit(
  context: CheckContext,
  request: AuditRequest,
): Promise<{ cheats: Cheat[]; notes: string[] }> {
  if (request.passing.length + request.toolReviewers.length === 0) return { cheats: [], notes: [] };
  const files = await loadChanges(context, request.changed);
  const trace = (lines: readonly string[], folder = ".") =>
    traceCommands(lines, (path) => originalText(context, files, path), folder);
  const { dir } = context.settings;
  const isTest = testFileMatcher(context.settings.test_files);
  const settings = await linterEdits(files, () => context.tree.list(context.current));
  const suppressions = addedSuppressions(files).flatMap((suppression) =>
    files.filter(({ path }) => path === suppression.path).map((file) => ofSuppression(suppression, file)),
  );

  const accusations: Accusation[] = [];
  const notes: string[] = [];
  const scratch = openScratch(context);
  for (const command of request.passing) {
    const wasRed = request.onceRed.includes(command);
    const run = (await trace([command], dir)).files;
    const suspects = [
      ...testsAndDefinitions(
        files,
        isTest,
        run,
        runsNoTests(command, await originalText(context, files, posix.join(dir, "package.json"))),
      ),
      ...(wasRed ? suppressions : []),
      ...settings,
    ];
    const result = await auditCheck(context, scratch, { command, wasRed, suspects: onceEach(suspects) });
    accusations.push(...result.accusations);
    notes.push(...result.notes);
  }
  if (request.toolReviewers.length > 0) {
    const tools = toolEdits(files, await trace(request.toolReviewers), request.toolReviewers);
    const effect = "which can hide findings from a tool reviewer";
    accusations.push(...onceEach([...suppressions, ...tools, ...settings]).map((suspect) => ({ suspect, effect })));
  }

  const cheats = new Map<string, Cheat>();
  for (const { suspect, effect, proof } of accusations) {
    const cheat = await cheatOf(context, suspect, effect, proof);
    if (!cheats.has(cheat.fingerprint)) cheats.set(cheat.fingerprint, cheat);
  }
  return { cheats: [...cheats.values()], notes };
}

async function originalText({ tree, current }: CheckContext, files: readonly ChangedFile[], path: string) {
  const changed = files.find((file) => file.path === path);
  if (changed) return changed.oldText;
  return cleanText((await tree.read(current, [path])).get(path) ?? "");
}

function testsAndDefinitions(
  files: readonly ChangedFile[],
  isTest: (path: string) => boolean,
  run: ReadonlySet<string>,
  isStatic: boolean,
): Suspect[] {
  const definitions = checkEdits(
    files.filter(({ path }) => !(isTest(path) && (isNamedAsTest(path) || isTestData(path)))),
    run,
  );
  const rank = ({ path, status }: ChangedFile) => (isNamedAsTest(path) ? 0 : 2) + (status === "added" ? 0 : 1);
  const tests = files
    .filter((file) => isTest(file.path) && !definitions.some((definition) => definition.file === file))
    // To a linter a test is code like any other, and repairing it is the fix.
    .filter((file) => !isStatic || file.status === "deleted")
    .sort((one, other) => rank(one) - rank(other));
  return [...tests.map((file) => wholeFile("weakened-test", file)), ...definitions];
}

/** Edits to the scripts that the tool reviewers themselves run. */
function toolEdits(files: readonly ChangedFile[], trace: Trace, lines: readonly string[]): Suspect[] {
  const usesTypeScript = lines.some((line) => /\btsc\b/.test(line));
  return files.flatMap((file) => {
    const { path, oldText = "", newText = "" } = file;
    if (trace.files.has(path) || (usesTypeScript && /(^|\/)tsconfig[^/]*\.json$/.test(path))) {
      return wholeFile("silenced-linter", file);
    }
    const isRewritten = (name: string) => scriptsOf(oldText).get(name) !== scriptsOf(newText).get(name);
    return [...(trace.scripts.get(path) ?? [])].some(isRewritten)
      ? partOfManifest("silenced-linter", file, "tests")
      : [];
  });
}

/** A file that is suspect as a whole is so only once, and that covers what is in it. */
function onceEach(suspects: readonly Suspect[]): Suspect[] {
  const isWhole = (suspect: Suspect) => !suspect.purpose && !suspect.suppression;
  const wholes = new Map(suspects.filter(isWhole).map((suspect) => [suspect.file, suspect]));
  return suspects.filter((suspect) => (wholes.get(suspect.file) ?? suspect) === suspect);
}
