import type { Proof } from "../../engine/state/check-facts.ts";
import { listSome } from "../../text.ts";
import { nameOf } from "../runners/identity.ts";
import type { TestResult } from "../runners/types.ts";
import type { Attempt } from "./attempt.ts";
import { inconclusive, shown, type Verdict } from "./judge.ts";

const MOST_TESTS_KEPT = 3;

/** One test proves one finding. Each finding gets a test of its own where there are enough to go round. */
export function shareOut(verdicts: ReadonlyMap<Attempt, Verdict>, taken: readonly string[]): Map<string, Proof> {
  const free = (attempt: Attempt) => verdicts.get(attempt)?.bites?.filter(({ id }) => !taken.includes(id)) ?? [];
  const owners = new Map<string, Attempt>();
  const place = (attempt: Attempt, tried: Set<string>): boolean => {
    const tests = free(attempt);
    const test =
      tests.find(({ id }) => !owners.has(id)) ??
      tests.find(({ id }) => {
        const owner = owners.get(id);
        return !tried.has(id) && owner !== undefined && place(owner, tried.add(id));
      });
    if (test) owners.set(test.id, attempt);
    return test !== undefined;
  };
  const rank = ({ request, own }: Attempt) =>
    request.check ? 3 : own.includes(request.file ?? "") ? 0 : 2 - Math.sign(own.length);
  const placed = [...verdicts.keys()]
    .sort((one, other) => rank(one) - rank(other))
    .filter((each) => place(each, new Set()));
  for (const attempt of placed) for (const { id } of free(attempt)) if (!owners.has(id)) owners.set(id, attempt);

  const proofs = new Map<string, Proof>();
  for (const [attempt, { bites, ...verdict }] of verdicts) {
    const own = free(attempt).filter(({ id }) => owners.get(id) === attempt);
    const proof = bites ? proofBy(own.slice(0, MOST_TESTS_KEPT), bites) : verdict;
    proofs.set(attempt.request.id, { ...proof, pins: attempt.pins });
  }
  return proofs;
}

function proofBy(tests: readonly TestResult[], bites: readonly TestResult[]): Omit<Proof, "pins"> {
  const [first] = tests;
  const name = (test: TestResult) => shown(nameOf(test));
  if (!first)
    return inconclusive(`${listSome(bites.map(name), 3)} proves another finding, and one test proves only one.`);
  const message = first.message ? ` It failed with: ${shown(first.message)}` : "";
  const why = `Failed before the fix and passes with it: ${tests.map(name).join("; ")}.${message}`;
  return { result: "proven", why, tests: tests.map(({ id }) => id) };
}
