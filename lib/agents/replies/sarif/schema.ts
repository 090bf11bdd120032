import * as z from "zod";
import { pathText, word } from "../fields.ts";

// The parts of SARIF 2.1.0 that we read. Tools write null for what they leave out, though the standard does not.
const string = z.string().nullish();
/** -1 is the standard's way to say "no index". */
const index = z.number().int().nullish();
const level = word(["error", "warning", "note", "none"]).nullish();

function listOf<Item extends z.ZodType>(item: Item) {
  return z
    .array(item)
    .nullish()
    .transform((items) => items ?? []);
}

const message = z.object({ text: string, markdown: string, id: string, arguments: listOf(z.string()) });
export type Message = z.infer<typeof message>;
const messageStrings = z.record(z.string(), z.object({ text: string })).nullish();

const uri = pathText.refine((text) => !text.includes("%00"), "must not hold a NUL character");
const artifactLocation = z.object({ uri: uri.nullish(), uriBaseId: string, index });
export type ArtifactLocation = z.infer<typeof artifactLocation>;

const region = z.object({
  startLine: z.number().int().min(0).nullish(),
  snippet: z.object({ text: string }).nullish(),
});
const location = z.object({
  physicalLocation: z.object({ artifactLocation: artifactLocation.nullish(), region: region.nullish() }).nullish(),
});

const rule = z.object({
  id: string,
  guid: string,
  shortDescription: message.nullish(),
  messageStrings,
  defaultConfiguration: z.object({ level }).nullish(),
});
export type Rule = z.infer<typeof rule>;

const component = z.object({ name: string, guid: string, rules: listOf(rule), globalMessageStrings: messageStrings });
export type Component = z.infer<typeof component>;

const ruleReference = z.object({
  id: string,
  guid: string,
  index,
  toolComponent: z.object({ name: string, guid: string, index }).nullish(),
});
export type RuleReference = z.infer<typeof ruleReference>;

const result = z.object({
  ruleId: string,
  ruleIndex: index,
  rule: ruleReference.nullish(),
  kind: word(["fail", "open", "review", "pass", "notApplicable", "informational"]).nullish(),
  level,
  message,
  locations: listOf(location),
  suppressions: listOf(z.object({ status: word(["accepted", "underReview", "rejected"]).nullish() })),
  baselineState: word(["new", "unchanged", "updated", "absent"]).nullish(),
  provenance: z.object({ invocationIndex: index }).nullish(),
  fixes: listOf(z.object({ description: message.nullish() })),
});
export type Result = z.infer<typeof result>;

const notifications = listOf(z.object({ level, message: message.nullish(), locations: listOf(location) }));
const invocation = z.object({
  executionSuccessful: z.boolean().nullish(),
  exitCodeDescription: string,
  toolExecutionNotifications: notifications,
  toolConfigurationNotifications: notifications,
  ruleConfigurationOverrides: listOf(z.object({ descriptor: ruleReference, configuration: z.object({ level }) })),
});

const run = z.object({
  tool: z.object({ driver: component, extensions: listOf(component) }),
  results: z.array(result).nullish(),
  invocations: listOf(invocation),
  artifacts: listOf(z.object({ location: artifactLocation.nullish() })),
  originalUriBaseIds: z.record(z.string(), artifactLocation).nullish(),
  externalPropertyFileReferences: z.object({ results: listOf(z.unknown()) }).nullish(),
});
export type Run = z.infer<typeof run>;

export const logSchema = z.object({ version: z.literal("2.1.0"), runs: listOf(run) });
