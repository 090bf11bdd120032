import * as z from "zod";
import {
  type DeclaredChange,
  type Failure,
  type FixReply,
  failure,
  type ReviewReply,
  rulingSchema,
  type SpecialistRequest,
  type Verdict,
  verdictSchema,
} from "../../engine/state/replies.ts";
import { isMapping } from "../../text.ts";
import { askingFields, whatIsAsked } from "./asking.ts";
import { filledText, listOf, pathText, prose, record, reject, snakeCase, word } from "./fields.ts";
import { type Author, findingSchema } from "./finding.ts";
import { leavesRepository, repositoryPaths, type ToRepositoryPath } from "./paths.ts";
import { parseOrRefuse, quote, Refusal, refuseTooManyFindings } from "./refusal.ts";

const reason = prose.default("");
const ruling = record({
  id: filledText,
  ruling: word(rulingSchema.shape.ruling.options),
  reason,
  pin_tests_defect: z.union([z.boolean(), z.stringbool()]).optional(),
});
const inability = record({ unable: z.union([z.boolean(), prose], { error: "must be null or a reason" }).optional() });
const specialists = record({ specialists: z.array(record({ agent: filledText, prompt: filledText })).default([]) });

export function hasKey(value: unknown, key: string): boolean {
  return isMapping(value) && Object.keys(value).some((spelling) => snakeCase(spelling) === key);
}

/** The failure of an agent that says it could not do the work, whatever else it says. */
export function readUnable(value: unknown): Failure | null {
  const { unable } = parseOrRefuse(inability, value);
  if (!unable) return null;
  if (unable !== true && /^(n\/?a|none|null|false|no|-)\.?$/i.test(unable.trim())) {
    throw new Refusal(`"unable" is ${quote(unable)}, which gives no reason. Leave it null if you did the work.`);
  }
  return failure("failed", `It could not do the work: ${unable === true ? "it gave no reason" : unable}`);
}

export function readSpecialists(value: unknown): SpecialistRequest[] {
  return parseOrRefuse(specialists, value).specialists;
}

export function readReview(value: unknown, author: Author, root: string): ReviewReply {
  const listed = parseOrRefuse(record({ findings: z.array(z.unknown()) }), value);
  refuseTooManyFindings(listed.findings.length);
  const schema = record({
    findings: z.array(findingSchema(author, repositoryPaths(root))),
    rulings: z.array(ruling).default([]),
  });
  const { findings, rulings } = parseOrRefuse(schema, value);
  const isListing = author === "command" && !hasKey(value, "rulings");
  return { kind: "review", findings, rulings: isListing ? null : oneForEachId(rulings, "ruling"), specialists: [] };
}

export function readFix(value: unknown, root: string): FixReply {
  const files = filesInside(repositoryPaths(root));
  const verdict = record({
    id: filledText,
    verdict: word(verdictSchema.shape.verdict.options),
    ...askingFields,
    // Left out, it stands by the earlier pins; empty, it withdraws them.
    pins: files.unwrap().optional(),
    tests: listOf(prose).optional().catch(undefined),
    files: files.unwrap().optional().catch(undefined),
  }).transform(({ tests, files: where, options, advice, took_back, ...said }, context): Verdict => {
    const given = { ...said, ...whatIsAsked(said.verdict, { reason: said.reason, options, advice, took_back }) };
    if (given.verdict !== "fixed" && !given.reason) reject(context, `is needed for ${given.verdict}`, "reason");
    return { ...given, ...(tests?.length && { tests }), ...(where?.length && { files: where }) };
  });
  const { verdicts, new_files, changed_tests } = parseOrRefuse(
    record({ verdicts: z.array(verdict), new_files: files, changed_tests: declaredChanges(repositoryPaths(root)) }),
    value,
  );
  return {
    kind: "fix",
    verdicts: oneForEachId(verdicts, "verdict"),
    new_files,
    ...(changed_tests.length > 0 && { changed_tests }),
  };
}

export function readFinalize(value: unknown, root: string): FixReply {
  const { new_files } = parseOrRefuse(record({ new_files: filesInside(repositoryPaths(root)) }), value);
  return { kind: "fix", verdicts: [], new_files };
}

/** Only objects declare. A test that is merely named stays undeclared, and the audit asks the fixer about it. */
function declaredChanges(toPath: ToRepositoryPath) {
  const file = fileInside(toPath).optional();
  const words = prose.optional();
  const change = record({ file, path: file, finding: words, id: words, why: words, reason: words }).transform(
    (given, context): DeclaredChange => {
      const finding = given.finding || given.id;
      return {
        file: given.file ?? given.path ?? reject(context, "is missing", "file"),
        ...(finding && { finding }),
        why: given.why || given.reason || reject(context, "is missing", "why"),
      };
    },
  );
  return z.preprocess((value) => [value].flat().filter(isMapping), z.array(change)).default([]);
}

function fileInside(toPath: ToRepositoryPath) {
  return pathText.transform((written, context) => {
    const path = toPath(written);
    return leavesRepository(path) ? reject(context, `must be inside the repository, not ${quote(written)}`) : path;
  });
}

function filesInside(toPath: ToRepositoryPath) {
  return listOf(fileInside(toPath))
    .transform((paths) => [...new Set(paths)].filter(Boolean))
    .default([]);
}

function oneForEachId<Item extends { id: string; pins?: string[] }>(items: Item[], key: keyof Item & string): Item[] {
  const byId = new Map<string, Item>();
  for (const item of items) {
    const first = byId.get(item.id) ?? item;
    if (first[key] !== item[key]) {
      throw new Refusal(`${quote(item.id)} is both ${first[key]} and ${item[key]}; give it one ${key}`);
    }
    const pins = [...new Set([...(first.pins ?? []), ...(item.pins ?? [])])];
    byId.set(item.id, first.pins || item.pins ? { ...first, pins } : first);
  }
  return [...byId.values()];
}
