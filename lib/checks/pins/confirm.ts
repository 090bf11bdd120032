import type { Proof } from "../../engine/state/check-facts.ts";
import { listSome } from "../../text.ts";
import { nameOf } from "../runners/identity.ts";
import type { TestResult } from "../runners/types.ts";
import { type Known, runAs } from "./attempt.ts";
import { resultIn, shown } from "./judge.ts";
import { type Bench, byPinCommand, byRunner } from "./ways.ts";

/** A proof from an earlier tree, as it stands on this one. Only tests that no check ran are run for it. */
export async function confirm(bench: Bench, known: Known, proof: Proof): Promise<Proof> {
  const ids = proof.tests ?? [];
  const inTheTree = ids.flatMap((id) => known.now.get(id) ?? []);
  const results = inTheTree.length > 0 ? inTheTree : await inACopy(bench, known, proof.pins, ids);
  const names = (status: TestResult["status"]) =>
    listSome(results.filter((test) => test.status === status).map((test) => shown(nameOf(test))));
  const [failed, passed] = [names("failed"), names("passed")];
  if (failed) return { ...proof, result: "fails-with-fix", why: `${failed} proved the fix, and fails again.` };
  if (!passed) return { ...proof, result: "inconclusive", why: "The test that proved the fix no longer runs." };
  if (proof.result === "proven") return proof;
  return { ...proof, result: "proven", why: `Failed before the fix and passes with it: ${passed}.` };
}

async function inACopy(bench: Bench, known: Known, files: string[], ids: readonly string[]): Promise<TestResult[]> {
  const { context } = bench;
  const present = files.filter((file) => known.files.has(file));
  const pins = { pins: present, runAs: present.flatMap((pin) => runAs(known, pin)) };
  const template = context.settings.pin_command;
  const way = template === null ? byRunner(context, pins) : byPinCommand(context, template, pins);
  if (!way || present.length === 0) return [];
  const [first, second = first] = await bench.onFixedCode(way);
  return ids
    .flatMap((id) => resultIn(first, { id }) ?? [])
    .filter((test) => resultIn(second, test)?.status === test.status);
}
