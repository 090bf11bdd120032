/** Something the user can put right. The message gives the cause, then the remedy. */
export class InputError extends Error {
  override name = "InputError";

  constructor(cause: string, remedy: string) {
    super(`${cause} ${remedy}`);
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The `ENOENT`-style code of a system error. */
export function codeOf(error: unknown): string | undefined {
  return error instanceof Error && "code" in error && typeof error.code === "string" ? error.code : undefined;
}
