import { expect, it } from "vitest";
import * as z from "zod";
import { ledgerSchema } from "../../lib/engine/state/ledger.ts";
import { LEDGER_SHAPE } from "../../lib/store/envelope.ts";
import { digest } from "../../lib/store/ledger-address.ts";

it("changes LEDGER_SHAPE with the schema, so that an older ledger never skips validation", () => {
  expect(LEDGER_SHAPE).toBe(digest(JSON.stringify(z.toJSONSchema(ledgerSchema))).slice(0, 12));
});
