import * as z from "zod";
import { LEDGER_VERSION, type Ledger, ledgerSchema, type Memory } from "../engine/state/ledger.ts";
import { InputError, messageOf } from "../errors.ts";
import { cleanText, clip } from "../text.ts";
import { importVersionOne } from "./version-one.ts";
import { withTypedFields } from "./version-two.ts";

const versionedSchema = z.object({ version: z.number() });

export function unreadable(path: string, why: string): InputError {
  return new InputError(
    `The ledger ${path} cannot be read: ${clip(why, 400)}.`,
    "It was left as it is. Repair it, or move it away, and run again.",
  );
}

export function parseJson(text: string, path: string): unknown {
  try {
    return JSON.parse(cleanText(text));
  } catch (error) {
    throw unreadable(path, messageOf(error));
  }
}

export function validated<Value>(schema: z.ZodType<Value>, value: unknown, path: string): Value {
  const parsed = schema.safeParse(value, { jitless: true });
  if (parsed.success) return parsed.data;
  const [issue] = parsed.error.issues;
  throw unreadable(path, `${issue?.path.join(".") || "its content"}: ${issue?.message}`);
}

/** A ledger of today's format. */
export function asLedger(value: unknown, path: string): Ledger {
  const { version } = validated(versionedSchema, value, path);
  if (version > LEDGER_VERSION) {
    throw new InputError(
      `The ledger ${path} is version ${version}, and this code-improver reads up to ${LEDGER_VERSION}.`,
      "It was left as it is. Update code-improver, or move the ledger away.",
    );
  }
  return withTypedFields(validated(ledgerSchema, value, path));
}

/** A ledger of any known format. Version 1 gives only what outlives a run. */
export function parseLedger(text: string, path: string): Ledger | Memory {
  const value = parseJson(text, path);
  // Validation would drop such a key without a word.
  if (/(?<!\\)"__proto__"\s*:/.test(text)) throw unreadable(path, "it has a key named __proto__");
  if (validated(versionedSchema, value, path).version !== 1) return asLedger(value, path);
  const imported = importVersionOne(value);
  if (typeof imported === "string") throw unreadable(path, imported);
  return imported;
}
