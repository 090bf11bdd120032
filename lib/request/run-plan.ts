import type { Finding } from "../engine/state/finding.ts";
import type { HaltReason } from "../engine/state/result.ts";
import type { Settings } from "../engine/state/settings.ts";
import type { Repository } from "../system/snapshots/types.ts";

/** A run whose input has been validated. */
export interface RunPlan {
  repository: Repository;
  settings: Settings;
  /** An absolute path, if the user chose the run's folder. */
  out?: string;
  /** A worktree that the caller made to be reviewed, in place of the user's own tree. */
  workRoot?: string;
  decision: string | null;
  fresh: boolean;
  notes: string[];
  /** Findings of another run that this one is to deal with. */
  handedOver?: readonly Finding[];
  /** Known before the start to make the run impossible, such as a reviewer that is not installed. */
  obstacle?: { reason: HaltReason; message: string };
}
