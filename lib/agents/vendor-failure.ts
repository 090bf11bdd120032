import { type Failure, failure } from "../engine/replies.ts";
import { CLIENT_NAMES, type Client, quote } from "./client-process.ts";

type Trouble = "login" | "model" | "limit" | "outage";

const LOG_IN: Record<Client, string> = { claude: "claude auth login", codex: "codex login" };

const WORDS: [Trouble, RegExp][] = [
  [
    "limit",
    /rate.?limit|(usage|spend|session|weekly) (limit|cap)|hit your \w* ?limit|quota|credit balance|of credits/i,
  ],
  ["login", /not logged in|\/login|(log|sign) ?in again|api.key|unauthori[sz]ed|missing environment variable/i],
  ["model", /model.{0,80}(not (found|exist|supported)|not_found)/i],
  ["outage", /connect|network|timed out|overloaded|high demand|at capacity|error sending request|\bE[A-Z]+RESET\b/i],
];

/** Only for what a client says of a failed request: a model's own text may well mention a rate limit. */
export function vendorFailure(client: Client, words: string, status?: number | null): Failure {
  const said = `${CLIENT_NAMES[client]} said: ${quote(words)}`;
  switch (troubleOfStatus(status ?? statusIn(words)) ?? WORDS.find(([, pattern]) => pattern.test(words))?.[0]) {
    case "login":
      return failure("unavailable", `${said} Log in with \`${LOG_IN[client]}\`, or check the API key.`);
    case "model":
      return failure("unavailable", `${said} Check the model's name and the provider's address.`);
    case "limit":
      return failure("rate-limited", `${said} Run again once the limit has reset or been raised.`);
    case "outage":
      return failure("outage", `${said} Check the network and the vendor's status, then run again.`);
    case undefined:
      return failure("failed", said);
  }
}

function statusIn(words: string): number {
  return Number(/(?:status|API Error):? (\d{3})\b/.exec(words)?.[1] ?? 0);
}

function troubleOfStatus(status: number): Trouble | undefined {
  if (status === 401 || status === 403) return "login";
  if (status === 404) return "model";
  if (status === 402 || status === 429) return "limit";
  return status === 408 || status >= 500 ? "outage" : undefined;
}
