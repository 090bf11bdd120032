/** None is hidden, since uploaders pass over hidden files. */
export const ARTIFACT_FILES = {
  manifest: "artifact.json",
  ledger: "ledger.json",
  patch: "change.patch",
  metrics: "metrics.json",
  /** In place of all the others, where no run began. */
  refusal: "refused.json",
} as const;
