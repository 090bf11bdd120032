import { isDeepStrictEqual } from "node:util";
import { messageOf } from "../../errors.ts";
import { clip, oneLine } from "../../text.ts";
import { hasKey } from "./normalise.ts";
import { parseYaml } from "./parse-yaml.ts";
import { quote, Refusal, refuseOversize, repeatedKey, tooDeep } from "./refusal.ts";
import { type Bracketed, splitOutput } from "./split-output.ts";

/** How to tell a reply from the other things that a command prints. */
export interface Signs {
  /** Top-level keys, any one of which makes an object a reply. */
  keys: readonly string[];
  /** Text that can only be part of a reply. */
  fragment: RegExp;
}

/**
 * The one reply in a command's output, or undefined if nothing there tries to be one.
 * A piece of a reply left over anywhere else refuses the whole, since that piece may be the blocker.
 */
export function findReply(output: string, { keys, fragment }: Signs): unknown {
  const { bracketed, yaml, rest } = splitOutput(output, [...keys, "usage"]);
  const isReply = (value: unknown) => keys.some((key) => hasKey(value, key));
  const mention = new RegExp(`\\b(?:${keys.join("|")})["']?\\s*:`, "i");
  const replies: unknown[] = [];
  const leftOver = [rest];

  for (const block of bracketed) {
    const mayBeReply = mention.test(block.source) || (replies.length > 0 && !block.closed);
    const value = mayBeReply ? parseBracketed(block) : undefined;
    if (isReply(value)) replies.push(value);
    else leftOver.push(block.source);
  }
  const fromYaml = replies.length === 0 && mention.test(yaml) ? parseYaml(yaml) : undefined;
  if (isReply(fromYaml)) replies.push(fromYaml);
  else leftOver.push(yaml);

  const [reply, ...others] = replies;
  refuseOversize(replies.length > 1 ? replies : reply);
  if (others.some((other) => !isDeepStrictEqual(other, reply))) {
    throw new Refusal(`the output holds ${replies.length} replies that differ; print one`);
  }
  const stray = fragment.exec(leftOver.join("\n"));
  if (stray) {
    const piece = quote(oneLine(stray.input.slice(stray.index, stray.index + 60)));
    throw new Refusal(`${piece} lies outside a well-formed reply; print one object that begins on a line of its own`);
  }
  return reply;
}

function parseBracketed(block: Bracketed): unknown {
  if (block.tooDeep) throw tooDeep();
  if (/^\s*\{\s*['\w]/.test(block.source)) return parseYaml(block.source);
  let value: unknown;
  try {
    value = JSON.parse(block.source);
  } catch (error) {
    throw new Refusal(`its JSON is invalid or cut short (${clip(oneLine(messageOf(error)), 200)})`);
  }
  if (block.repeatedKey !== null) throw repeatedKey(block.repeatedKey);
  return value;
}
