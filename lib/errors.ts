/** Something the user can put right. The message gives the cause, then the remedy. */
export class InputError extends Error {
  override name = "InputError";

  constructor(cause: string, remedy: string) {
    super(`${cause} ${remedy}`);
  }
}

/** Null in place of the answer when the attempt fails with an error of this kind. */
export function nullOn<Value>(kind: new (...args: never[]) => Error, attempt: Promise<Value>): Promise<Value | null> {
  return attempt.catch((error) => {
    if (error instanceof kind) return null;
    throw error;
  });
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The `ENOENT`-style code of a system error. */
export function codeOf(error: unknown): string | undefined {
  return error instanceof Error && "code" in error && typeof error.code === "string" ? error.code : undefined;
}

/** A child such as git gives only the system's words for it. */
export function isDiskFull(error: unknown): boolean {
  return (
    ["ENOSPC", "EDQUOT"].includes(codeOf(error) ?? "") ||
    /No space left on device|Disk quota exceeded/i.test(messageOf(error))
  );
}

/** The message of any error, with a remedy. */
export function explained(error: unknown): string {
  if (error instanceof InputError) return error.message;
  const remedy = isDiskFull(error)
    ? "Free some disk space and run again; what was saved before is whole."
    : "What was saved before is whole; `code-improver doctor` may name the cause.";
  return `${messageOf(error).replace(/\.$/, "")}. ${remedy}`;
}
