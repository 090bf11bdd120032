import type { Ending } from "./result.ts";
import type { Work } from "./task.ts";

/** What a mode wants when nothing is pending: more work, or the end. Null when it has halted the run itself. */
export type Next = Work[] | Ending | null;
