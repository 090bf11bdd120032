/** The build writes this out as the script's first statement, which has to be a literal. */
export const meta = {
  name: "improve",
  description:
    "Review, fix and review again until a review is clean. Needs a target and a reviewer; the code-improver skill collects them.",
  phases: [
    { title: "Begin", detail: "check the arguments, load the ledger, take the baseline" },
    { title: "Review", detail: "report defects, and rule on the last round's fixes" },
    { title: "Fix", detail: "give each blocker a verdict, inside the scope" },
    { title: "Finalize", detail: "clean up, and review the clean-up" },
  ],
} as const;
