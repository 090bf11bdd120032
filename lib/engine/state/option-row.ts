import * as z from "zod";
import { SEVERITIES } from "./severity.ts";

export const modeSchema = z.enum(["improve", "plan", "review"]);
export type Mode = z.infer<typeof modeSchema>;

/** The headings of `--help`, in its order, each with the modes that its options concern unless their rows say. */
export const GROUPS = {
  base: { heading: "Options:", modes: ["improve", "review"] },
  reviewers: { heading: "Reviewers:", modes: modeSchema.options },
  fixer: { heading: "Fixer:", modes: ["improve", "plan"] },
  loop: { heading: "The loop:", modes: ["improve"] },
  checks: { heading: "Checks:", modes: ["improve"] },
  limits: { heading: "Limits:", modes: modeSchema.options },
  branch: { heading: "On a branch:", modes: ["improve"] },
} as const;
export type Group = keyof typeof GROUPS;

interface Value<Schema extends z.ZodType = z.ZodType> {
  schema: Schema;
  /** What `--help` calls it. A switch has none. */
  valueName?: string;
  isList?: boolean;
  /** What the user must approve: the value as a shell line, the agent that it names, or the line that it leads to. */
  approval?: "command" | "agent" | ((value: string) => string);
}

interface Details<Type = unknown> extends Pick<Value, "approval"> {
  /** Without one, the setting is null until the option is given. */
  default?: Type;
  /** What `--help` says of a default that is no plain value. */
  defaultInWords?: string;
  /** For `init`. The default serves where there is none. */
  example?: Type;
  /** In any other mode it is left out, so nobody has to approve it. */
  modes?: readonly Mode[];
  /** The modes with a flag for it, if not all of `modes`. */
  flagModes?: readonly Mode[];
  /** Its path in the run's settings, if not its key. False if other settings are worked out from it instead. */
  setting?: string | false;
  /** For a mapping of switches: the help of each one's `--no-` flag. */
  parts?: Readonly<Record<string, string>>;
}

export type Row = Value & Details & { group: Group; help: string; modes: readonly Mode[] };

export function option<Schema extends z.ZodType, const Given extends Details<Readonly<z.output<Schema>>>>(
  group: Group,
  value: Value<Schema>,
  help: string,
  details: Given,
) {
  return { group, help, modes: GROUPS[group].modes, ...value, ...details };
}

const filled = z.string().refine((value) => value.trim() !== "", "must not be empty");

const namedAgentSchema = z.strictObject({
  kind: z.enum(["agent", "skill"]),
  name: filled,
  notes: z.string().optional(),
});
const specOptionSchema = z.union([filled, namedAgentSchema], {
  error: "must be a SPEC, or {kind: agent | skill, name}",
});
export type SpecOption = z.infer<typeof specOptionSchema>;

export const text = (valueName: string) => ({ schema: filled, valueName });
export const number = (valueName: string, schema = z.number().positive()) => ({ schema, valueName });
export const onOrOff = { schema: z.boolean() };
export const command = { ...text("command"), approval: "command" } as const;
export const agent = { schema: specOptionSchema, valueName: "spec", approval: "agent" } as const;
export const severity = {
  schema: z.preprocess((value) => (typeof value === "string" ? value.trim().toLowerCase() : value), z.enum(SEVERITIES)),
  valueName: "severity",
};

/** A list, or one item standing for a list of one. Its flag can be repeated. */
export function listOf<Item extends z.ZodType>(item: Value<Item>) {
  const schema = z.preprocess((value) => (Array.isArray(value) ? value : [value]), z.array(item.schema));
  return { ...item, schema, isList: true };
}
