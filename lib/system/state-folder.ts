export const STATE_FOLDER = ".code-improver";
export const WORKTREES_FOLDER = `${STATE_FOLDER}/worktrees`;
