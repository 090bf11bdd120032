import * as z from "zod";
import type { Mode, Row } from "../../engine/state/option-row.ts";
import { OPTION_ROWS, type OPTIONS, type OptionKey } from "../../engine/state/option-table.ts";

export const CONFIG_FILE = ".code-improver.yaml";

type Shape = { [Key in OptionKey]: (typeof OPTIONS)[Key]["schema"] };
const shape = Object.fromEntries(OPTION_ROWS.map(({ key, schema }) => [key, schema])) as Shape;

/** The options as the config, the flags or the workflow's arguments give them, with no default filled in. */
export const optionsSchema = z.strictObject(shape).partial();
export type Options = z.infer<typeof optionsSchema>;

/** Laid over other options, it blanks those that do not concern the mode. */
export function blanksFor(mode: Mode): Options {
  return Object.fromEntries(
    OPTION_ROWS.filter(({ modes }) => !modes.includes(mode)).map(({ key }) => [key, undefined]),
  );
}

export function helpOf({ help, default: value, defaultInWords }: Row): string {
  const shown = defaultInWords ?? (value === true ? "on" : value === false ? "" : String(value ?? ""));
  return shown ? `${help} (default: ${shown})` : help;
}
