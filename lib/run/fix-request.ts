import { PATCH_LIMIT } from "../agents/prompts/common.ts";
import type { Damage } from "../agents/prompts/own-damage.ts";
import { groupBy } from "../engine/findings/identity.ts";
import { editsBehind } from "../engine/findings/introduced.ts";
import type { Ledger } from "../engine/state/ledger.ts";
import { findingsByIds } from "../engine/state/queries.ts";
import { patchOrWhyNot, storedTreeOf } from "../store/work-tree.ts";
import type { Repository } from "../system/snapshots/types.ts";

const CHANGES_SHOWN = 3;

/** The loop's own changes that caused some of a fixer's findings. */
export async function damageBehind(repository: Repository, ledger: Ledger, ids: readonly string[]): Promise<Damage[]> {
  const caused = findingsByIds(ledger, ids).filter(({ cause }) => cause?.series === ledger.series.id);
  const byChange = groupBy(caused, ({ cause }) => `${cause?.run} ${cause?.round}`);
  const damage: Damage[] = [];
  for (const findings of [...byChange.values()].slice(0, CHANGES_SHOWN)) {
    const first = findings[0]?.cause;
    if (!first) continue;
    const cause = { ...first, fixes: [...new Set(findings.flatMap((finding) => finding.cause?.fixes ?? []))] };
    const edits = editsBehind(ledger, cause);
    const [before, after] = [edits[0]?.before, edits.at(-1)?.after];
    const patchOf = async (paths: readonly string[]) =>
      before && after
        ? (await patchOrWhyNot(storedTreeOf(repository, ledger.run), before, after, paths)).toString()
        : "";
    const paths = [...new Set(edits.flatMap((edit) => edit.paths))];
    const whole = await patchOf(paths);
    const nearest = paths.filter((path) => findings.some(({ file }) => file === path));
    const patch = whole.length > PATCH_LIMIT && nearest.length > 0 ? await patchOf(nearest) : whole;
    damage.push({ cause, ids: findings.map(({ id }) => id), patch });
  }
  return damage;
}
