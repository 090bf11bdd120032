import { expect, it } from "vitest";
import * as z from "zod";
import { ledgerSchema } from "../../lib/engine/ledger.ts";
import { LEDGER_SHAPE } from "../../lib/ledger/envelope.ts";
import { digest } from "../../lib/ledger/place.ts";

it("changes LEDGER_SHAPE with the schema, so that an older ledger never skips validation", () => {
  expect(LEDGER_SHAPE).toBe(digest(JSON.stringify(z.toJSONSchema(ledgerSchema))).slice(0, 12));
});
