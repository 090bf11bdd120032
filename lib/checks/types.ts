import type { CheckSettings } from "../engine/state/settings.ts";
import type { Snapshot } from "../engine/state/tree-facts.ts";
import type { Supervision } from "../system/process/run-process.ts";
import type { WorkingTree } from "../system/snapshots/types.ts";
import type { Observation } from "./runners/observe.ts";

export interface CheckContext extends Supervision {
  tree: WorkingTree;
  /** The tree as it stands on disk. */
  current: Snapshot;
  settings: CheckSettings;
  /** For each command, the tests that were failing when the series began and are set aside. */
  knownFailures: Readonly<Record<string, readonly string[]>>;
  /** The commands that watch for changes unless `CI` is set. */
  needingCi?: readonly string[];
  /** For each command, what it ran before the series changed anything, and on the current tree. */
  testsAtStart?: ReadonlyMap<string, Observation>;
  testsNow?: ReadonlyMap<string, Observation>;
  /** The commands that have been red at some time in this series. */
  onceRed?: readonly string[];
  /** The files that the series has changed. */
  edited?: ReadonlySet<string>;
  /** Whether the user has accepted a change that may stop the tests of this file, if it is known, from running. */
  isExcused?: (file: string | null) => boolean;
}

export interface PinRequest {
  /** The finding. */
  id: string;
  /** The finding's file, and where the fixer says that the fix is. */
  file?: string;
  files?: readonly string[];
  /** The same of the series' other fixes. */
  othersFiles?: readonly string[];
  pins: string[];
  /** Which tests of the pins, as the fixer names them. */
  tests?: readonly string[];
  /** For the finding of a check that was red, its command. */
  check?: string;
  /** For such a one without pins of the fixer's: the ids of the tests that failed at the start and pass now. */
  mended?: readonly string[];
  /** The tree before the first attempt to fix it. */
  before: Snapshot;
}
