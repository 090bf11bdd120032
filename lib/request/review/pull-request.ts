import * as z from "zod";
import { MEGABYTE } from "../../agents/replies/limits.ts";
import { InputError } from "../../errors.ts";
import { runProcess } from "../../system/process/run-process.ts";
import { clip, oneLine, tryJson } from "../../text.ts";

const GH_TIMEOUT_MS = 60_000;
const NOT_LOGGED_IN = 4;
const commitId = z.string().regex(/^[0-9a-f]{40,64}$/);

const pullRequestSchema = z.object({
  number: z.number().int(),
  url: z.url({ protocol: /^https?$/ }),
  title: z.string(),
  body: z.string(),
  files: z.array(z.object({ path: z.string() })).nullable(),
  baseRefName: z.string(),
  baseRefOid: commitId.optional().catch(undefined),
  headRefOid: commitId,
});
export type PullRequest = z.infer<typeof pullRequestSchema>;

/** The number or the URL, as gh takes it. */
export function pullRequestName(given: string): string {
  const name = /^#?([1-9]\d*)$|^(https?:\/\/[^/\s]+\/[\w.-]+\/[\w.-]+\/pull\/[1-9]\d*)([/?#]\S*)?$/.exec(given.trim());
  const found = name?.[1] ?? name?.[2];
  if (found) return found;
  throw new InputError(
    `${JSON.stringify(clip(given, 200))} is neither a pull request's number nor its URL.`,
    "Give one of those, or compare this branch with another by --base.",
  );
}

export async function viewPullRequest(root: string, name: string): Promise<PullRequest> {
  const view = (fields: readonly string[]) =>
    runProcess({
      command: ["gh", "pr", "view", name, "--json", fields.join(",")],
      cwd: root,
      env: { GH_PROMPT_DISABLED: "1", GH_FORCE_TTY: undefined, CLICOLOR_FORCE: undefined },
      timeoutMs: GH_TIMEOUT_MS,
      maxOutputBytes: 8 * MEGABYTE,
    });
  const fields = Object.keys(pullRequestSchema.shape);
  const first = await view(fields);
  const isOlderGh = first.stderr.includes("Unknown JSON field");
  const { ending, exitCode, stdout, stderr } = isOlderGh
    ? await view(fields.filter((field) => field !== "baseRefOid"))
    : first;

  const pull = exitCode === 0 ? pullRequestSchema.safeParse(tryJson(stdout)).data : undefined;
  if (pull) return pull;
  const alternative = "or check the branch out and review it with no argument.";
  if (ending === "not-started")
    throw new InputError("A pull request is read with gh, which is not installed.", `Install it, ${alternative}`);
  if (exitCode === NOT_LOGGED_IN) throw new InputError("gh is not logged in.", `Run \`gh auth login\`, ${alternative}`);
  const said = clip(oneLine(stderr), 500) || (ending === "exited" ? "its answer lacks a field" : ending);
  throw new InputError(`gh could not view the pull request ${name} (${said}).`, `Check its name, ${alternative}`);
}
