// Preloaded into the command line. Every file that it stores arrives by a rename, so the renames are its writes.
// TEST_FAULT is `kill:N` or `<error code>:N`: from the Nth write on, the process dies or the write fails.
// TEST_FAULT_ON counts only the paths that hold that text, and TEST_WRITES names a file that lists them.
const fs = require("node:fs");

const [fault, at] = (process.env.TEST_FAULT ?? "").split(":");
const { TEST_FAULT_ON = "", TEST_WRITES } = process.env;
let count = 0;

function beforeWrite(path) {
  if (!String(path).includes(TEST_FAULT_ON)) return;
  if (TEST_WRITES) fs.appendFileSync(TEST_WRITES, `${path}\n`);
  count += 1;
  if (!fault || count < Number(at)) return;
  if (fault === "kill") process.kill(process.pid, "SIGKILL");
  throw Object.assign(new Error(`${fault}: injected, rename '${path}'`), { code: fault });
}

for (const [owner, name] of [
  [fs, "renameSync"],
  [fs, "rename"],
  [fs.promises, "rename"],
]) {
  const real = owner[name];
  owner[name] = (from, to, ...rest) => {
    beforeWrite(to);
    return real(from, to, ...rest);
  };
}
require("node:module").syncBuiltinESMExports();
