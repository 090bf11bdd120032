import { describe, expect, it } from "vitest";
import { destinationOf } from "../../lib/run/branch/destination.ts";
import { makeRepo } from "../support/repo.ts";

const FORK = { origin: "git@github.com:me/shop.git", upstream: "https://github.com/acme/shop" };
const TO_PARENT = "--repo=acme/shop --head=me:x --base=main";

/** On the branch `work`. Every remote has a `main`. */
async function destination(urls, tracks, config = {}, pushedTo = undefined) {
  const repo = makeRepo();
  for (const [name, url] of Object.entries(urls)) {
    repo.git("remote", "add", name, url);
    repo.git("update-ref", `refs/remotes/${name}/main`, "HEAD");
  }
  if (tracks) repo.git("update-ref", `refs/remotes/${tracks}`, "HEAD");
  repo.git("branch", "work", ...(tracks ? ["--track", tracks] : []));
  for (const [key, value] of Object.entries(config)) repo.git("config", key, value);
  if (pushedTo) repo.git("update-ref", "-m", "update by push", `refs/remotes/${pushedTo}/earlier`, "HEAD");
  const { remote, flags } = await destinationOf(repo.root, "work", "x");
  return `${remote} ${flags.join(" ")}`;
}

describe("where --open-pr goes", () => {
  const named = { origin: FORK.upstream, mine: FORK.origin };
  it.each([
    ["one remote", { origin: FORK.upstream }, "origin/main", {}, "origin --head=x --base=main"],
    ["nothing tracked", { origin: FORK.upstream }, null, {}, "origin --head=x --base=work"],
    ["the parent tracked", FORK, "upstream/main", {}, `origin ${TO_PARENT}`],
    ["a parent of another name", { origin: FORK.origin, acme: FORK.upstream }, "acme/main", {}, `origin ${TO_PARENT}`],
    ["a topic branch of a fork tracked", named, "mine/work", {}, "mine --repo=me/shop --head=x --base=work"],
    [
      "a mirror on another server as origin",
      { origin: "https://git.example.com/us/shop", hub: FORK.upstream },
      "hub/main",
      {},
      "hub --repo=acme/shop --head=x --base=main",
    ],
    ["the fork's main tracked", FORK, "origin/main", {}, `origin ${TO_PARENT}`],
    ["a base that only the fork has", FORK, "origin/work", {}, "origin --repo=me/shop --head=x --base=work"],
    ["pushDefault", named, "origin/main", { "remote.pushDefault": "mine" }, `mine ${TO_PARENT}`],
    [
      "pushRemote over pushDefault",
      named,
      "origin/main",
      { "remote.pushDefault": "origin", "branch.work.pushRemote": "mine" },
      `mine ${TO_PARENT}`,
    ],
    [
      "a push URL",
      { origin: FORK.upstream },
      "origin/main",
      { "remote.origin.pushurl": FORK.origin },
      `origin ${TO_PARENT}`,
    ],
    [
      "the fork as gh's default",
      FORK,
      "origin/main",
      { "remote.origin.gh-resolved": "base" },
      "origin --repo=me/shop --head=x --base=main",
    ],
    [
      "aliases of ssh",
      { origin: "home:me/shop", upstream: "git@github.com-work:acme/shop.git" },
      "upstream/main",
      {},
      `origin ${TO_PARENT}`,
    ],
    [
      "a company's server",
      { origin: "ssh://git@git.example.com:2222/me/shop.git", upstream: "https://u:p@git.example.com/acme/shop.git/" },
      "upstream/main",
      {},
      "origin --repo=git.example.com/acme/shop --head=me:x --base=main",
    ],
    ["folders", { origin: "/me/shop", upstream: "a.b/acme/shop" }, "upstream/main", {}, "origin --head=x --base=main"],
  ])("with %s", async (_name, urls, tracks, config, expected) =>
    expect(await destination(urls, tracks, config)).toBe(expected),
  );

  it("keeps to a tracked remote that the user has pushed to", async () =>
    expect(await destination(named, "mine/main", {}, "mine")).toMatch(/^mine /));
});
