import { existsSync, symlinkSync } from "node:fs";
import { Readable } from "node:stream";
import { afterEach, describe, expect, it, vi } from "vitest";
import { InputError } from "../../lib/errors.ts";
import { git, tryGit } from "../../lib/system/git/git.ts";
import { trackedAmong } from "../../lib/system/git/listings.ts";
import { findRepository, initRepository } from "../../lib/system/git/repository.ts";
import { makeFolder, makeRepo } from "../support/repo.ts";

afterEach(() => vi.unstubAllEnvs());

describe("the git wrapper", () => {
  it("throws git's words, or gives null when only asked to try", async () => {
    const { root } = makeRepo();
    expect(await git(root, ["branch", "--show-current"])).toBe("main");
    await expect(git(root, ["show", "$(nothing)"])).rejects.toThrow(/ambiguous argument '\$\(nothing\)'/);
    expect(await tryGit(root, ["show", "nothing"])).toBeNull();
  });

  it("fails when its input breaks off, though git is content with the part", async () => {
    async function* broken() {
      yield "part";
      throw new Error("the disk failed");
    }
    const input = Readable.from(broken());
    await expect(git(makeRepo().root, ["hash-object", "--stdin"], { input })).rejects.toThrow(/the disk failed/);
  });

  it("gives up on a git that takes too long", async () => {
    const input = new Readable({ read() {} });
    await expect(git(makeRepo().root, ["hash-object", "--stdin"], { input, timeoutMs: 50 })).rejects.toThrow(
      /timed out/,
    );
  });

  it("fails like git where git cannot even be started", async () => {
    const repo = makeRepo({ file: "1" });
    expect(await tryGit(repo.path("file"), ["status"])).toBeNull();
    expect(await tryGit(repo.root, ["show", "a\0b"])).toBeNull();
  });

  it("is not redirected by the variables of a git hook", async () => {
    const [repo, other] = [makeRepo({ mine: "1" }), makeRepo({ theirs: "1" })];
    vi.stubEnv("GIT_DIR", other.path(".git"));
    vi.stubEnv("GIT_INDEX_FILE", other.path(".git/index"));
    expect(await git(repo.root, ["ls-files"])).toBe("mine");
  });

  it("tells a missing git from a missing folder", async () => {
    const folder = makeFolder();
    await expect(tryGit(folder.path("gone"), ["status"])).rejects.toThrow(/does not exist/);
    vi.stubEnv("PATH", folder.root);
    await expect(findRepository(folder.root)).rejects.toThrow(/Install git/);
  });
});

describe("finding a repository", () => {
  it("gives real paths from any folder of it, and null outside one", async () => {
    const [repo, outside] = [makeRepo({ "src/a": "1" }), makeFolder()];
    symlinkSync(repo.path("src"), outside.path("link"));
    const gitDir = repo.path(".git");
    expect(await findRepository(outside.path("link"))).toEqual({ root: repo.root, gitDir, commonDir: gitDir });
    expect(await findRepository(outside.root)).toBeNull();
  });

  it("does not take a repository that git refuses for none", async () => {
    const [damaged, foreign] = [makeRepo({ "src/a": "1" }), makeRepo()];
    damaged.write({ ".git/HEAD": "" });
    await expect(findRepository(damaged.path("src"))).rejects.toThrow(InputError);
    await expect(findRepository(foreign.path(".git"))).rejects.toThrow(InputError);
    vi.stubEnv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1");
    await expect(findRepository(foreign.root)).rejects.toThrow(/dubious ownership/);
  });

  it("makes one with no commit, but never of the home folder", async () => {
    const [folder, home] = [makeFolder({ a: "1" }), makeFolder()];
    expect((await initRepository(folder.root)).root).toBe(folder.root);
    expect(folder.git("rev-list", "--all")).toBe("");
    vi.stubEnv("HOME", home.root);
    await expect(initRepository(home.root)).rejects.toThrow(InputError);
    expect(existsSync(home.path(".git"))).toBe(false);
  });

  it("tells tracked paths by their literal names", async () => {
    const repo = makeRepo({ "café.js": "1", "I.ts": "1" });
    repo.write({ "[ID].ts": "1" });
    expect(await trackedAmong(repo.root, ["[ID].ts", "café.js", "*"])).toEqual(["café.js"]);
  });
});
