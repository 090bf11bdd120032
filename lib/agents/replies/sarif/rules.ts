import { MAX_EVIDENCE_CHARS } from "../limits.ts";
import type { Component, Message, Result, Rule, RuleReference, Run } from "./schema.ts";

export interface ResolvedRule {
  id: string;
  rule: Rule | undefined;
  component: Component;
}

export function ruleOf(result: Result, run: Run): ResolvedRule {
  const id = result.ruleId ?? result.rule?.id;
  return resolve({ ...result.rule, id, index: Math.max(result.ruleIndex ?? -1, result.rule?.index ?? -1) }, run);
}

/** As section 3.27.10 of the standard works it out. */
export function levelOf(result: Result, { id, rule }: ResolvedRule, run: Run): NonNullable<Result["level"]> {
  if (result.level) return result.level;
  if ((result.kind ?? "fail") !== "fail") return "none";
  const invocation = run.invocations[result.provenance?.invocationIndex ?? (run.invocations.length === 1 ? 0 : -1)];
  const override = invocation?.ruleConfigurationOverrides.find(({ descriptor, configuration }) => {
    const overridden = resolve(descriptor, run);
    return configuration.level && (rule ? overridden.rule === rule : overridden.id === id);
  });
  return override?.configuration.level ?? rule?.defaultConfiguration?.level ?? "warning";
}

export function textOf(message: Message | null | undefined, { rule, component }: ResolvedRule): string {
  if (!message) return "";
  const id = message.id ?? "";
  const template =
    message.text ?? rule?.messageStrings?.[id]?.text ?? component.globalMessageStrings?.[id]?.text ?? message.markdown;
  if (!template) return [id, ...message.arguments].join(" ").trim();
  // Few tools double their braces, so a text with nothing to fill in is taken as it stands.
  if (message.text && message.arguments.length === 0) return template;
  return template.slice(0, MAX_EVIDENCE_CHARS).replace(/\{\{|\}\}|\{(\d+)\}/g, (match, position?: string) => {
    if (position === undefined) return match.charAt(0);
    return message.arguments[Number(position)]?.slice(0, MAX_EVIDENCE_CHARS) ?? match;
  });
}

function resolve(reference: RuleReference, run: Run): ResolvedRule {
  const component = componentOf(reference, run);
  const { rules } = component;
  const { id, guid, index } = reference;
  const rule =
    rules[index ?? -1] ??
    (guid ? rules.find((one) => one.guid === guid) : undefined) ??
    (id ? ruleById(rules, id) : undefined);
  return { id: id ?? rule?.id ?? "", rule, component };
}

/** A result may add one level to its rule's id, as in `CA5350/md5`. */
function ruleById(rules: Rule[], id: string): Rule | undefined {
  const parent = id.replace(/\/[^/]*$/, "");
  return rules.find((rule) => rule.id === id) ?? rules.find((rule) => rule.id === parent);
}

function componentOf({ toolComponent }: RuleReference, { tool }: Run): Component {
  if (!toolComponent) return tool.driver;
  const { index, guid, name } = toolComponent;
  const isNamed = (one: Component) => (guid ? one.guid === guid : Boolean(name) && one.name === name);
  return tool.extensions[index ?? -1] ?? tool.extensions.find(isNamed) ?? tool.driver;
}
