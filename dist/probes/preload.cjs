"use strict";
var __create = Object.create;
var __defProp = Object.defineProperty;
var __getOwnPropDesc = Object.getOwnPropertyDescriptor;
var __getOwnPropNames = Object.getOwnPropertyNames;
var __getProtoOf = Object.getPrototypeOf;
var __hasOwnProp = Object.prototype.hasOwnProperty;
var __typeError = (msg) => {
  throw TypeError(msg);
};
var __defNormalProp = (obj, key, value) => key in obj ? __defProp(obj, key, { enumerable: true, configurable: true, writable: true, value }) : obj[key] = value;
var __copyProps = (to, from, except, desc) => {
  if (from && typeof from === "object" || typeof from === "function") {
    for (let key of __getOwnPropNames(from))
      if (!__hasOwnProp.call(to, key) && key !== except)
        __defProp(to, key, { get: () => from[key], enumerable: !(desc = __getOwnPropDesc(from, key)) || desc.enumerable });
  }
  return to;
};
var __toESM = (mod, isNodeMode, target) => (target = mod != null ? __create(__getProtoOf(mod)) : {}, __copyProps(
  // If the importer is in node compatibility mode or this is not an ESM
  // file that has been converted to a CommonJS file using a Babel-
  // compatible transform (i.e. "__esModule" has not been set), then set
  // "default" to the CommonJS "module.exports" for node compatibility.
  isNodeMode || !mod || !mod.__esModule ? __defProp(target, "default", { value: mod, enumerable: true }) : target,
  mod
));
var __publicField = (obj, key, value) => __defNormalProp(obj, typeof key !== "symbol" ? key + "" : key, value);
var __accessCheck = (obj, member, msg) => member.has(obj) || __typeError("Cannot " + msg);
var __privateGet = (obj, member, getter) => (__accessCheck(obj, member, "read from private field"), getter ? getter.call(obj) : member.get(obj));
var __privateAdd = (obj, member, value) => member.has(obj) ? __typeError("Cannot add the same private member more than once") : member instanceof WeakSet ? member.add(obj) : member.set(obj, value);
var __privateSet = (obj, member, value, setter) => (__accessCheck(obj, member, "write to private field"), setter ? setter.call(obj, value) : member.set(obj, value), value);

// lib/checks/runners/probes/preload.ts
var import_node_module2 = __toESM(require("module"), 1);
var import_node_path7 = require("path");
var import_node_worker_threads = require("worker_threads");

// lib/checks/runners/environment.ts
var import_node_path = require("path");
var FOLDER = "CODE_IMPROVER_OBSERVER";
var OBSERVER_PID = "CODE_IMPROVER_OBSERVER_PID";
var PROBES = "CODE_IMPROVER_PROBES";
var PRELOAD = "CODE_IMPROVER_PRELOAD";
var NODE = "CODE_IMPROVER_NODE";
function removeProbes(env) {
  var _a;
  const folder = env[FOLDER];
  if (folder === void 0) return;
  const without = (name, entry) => {
    var _a2;
    return (_a2 = env[name]) == null ? void 0 : _a2.split(import_node_path.delimiter).filter((each) => each !== (0, import_node_path.join)(folder, entry)).join(import_node_path.delimiter);
  };
  const cleaned = {
    PATH: without("PATH", "bin"),
    PYTHONPATH: without("PYTHONPATH", "python"),
    NODE_OPTIONS: (_a = env.NODE_OPTIONS) == null ? void 0 : _a.replaceAll(env[PRELOAD] ?? "", "").trim()
  };
  for (const [name, value] of Object.entries(cleaned)) {
    if (value) env[name] = value;
    else delete env[name];
  }
  for (const name of [FOLDER, OBSERVER_PID, PROBES, PRELOAD, NODE]) delete env[name];
}

// lib/checks/runners/probes/jest.ts
var import_node_path3 = require("path");

// lib/checks/runners/name-pattern.ts
function escapeRegExp(text) {
  return text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&").replaceAll("\0", "\\x00");
}
function wantedPaths(wanted) {
  return wanted.every(({ paths }) => paths) ? wanted.flatMap(({ paths }) => paths ?? []) : null;
}
function fullNamePattern(wanted) {
  var _a;
  return (_a = wantedPaths(wanted)) == null ? void 0 : _a.map((path) => `^ ?${path.map(escapeRegExp).join("(?: | > )")}(?: |$)`).join("|");
}

// lib/checks/runners/probes/journal.ts
var import_node_fs = __toESM(require("fs"), 1);
var import_node_path2 = require("path");
if (process.env.CODE_IMPROVER_NODE_OPTIONS) {
  process.env.NODE_OPTIONS = process.env.CODE_IMPROVER_NODE_OPTIONS;
  delete process.env.CODE_IMPROVER_NODE_OPTIONS;
}
var atStart = {
  cwd: process.cwd(),
  env: { ...process.env },
  argv: [process.execPath, ...process.execArgv, ...process.argv.slice(1)]
};
var { now } = Date;
var { stringify } = JSON;
var { openSync, writeSync } = import_node_fs.default;
var LONGEST_MESSAGE = 2e3;
var _descriptor, _unwritten;
var Journal = class {
  constructor(file) {
    __publicField(this, "file");
    __privateAdd(this, _descriptor);
    /** What could not be written while a test had the file system mocked. */
    __privateAdd(this, _unwritten, "");
    this.file = file;
    __privateSet(this, _descriptor, quietly(() => openSync(file, "a")));
  }
  write(event) {
    quietly(() => {
      __privateSet(this, _unwritten, __privateGet(this, _unwritten) + `${stringify(event)}
`);
      if (__privateGet(this, _descriptor) !== void 0) writeSync(__privateGet(this, _descriptor), __privateGet(this, _unwritten));
      __privateSet(this, _unwritten, "");
    });
  }
  result(result) {
    var _a;
    this.write({ event: "result", ...result, message: (_a = result.message) == null ? void 0 : _a.slice(0, LONGEST_MESSAGE) });
  }
  support(...files) {
    this.write({ event: "support", files: files.flat(2).filter((file) => typeof file === "string") });
  }
  end(complete) {
    this.write({ event: "end", at: now(), complete });
  }
};
_descriptor = new WeakMap();
_unwritten = new WeakMap();
function begin(runner, argv = atStart.argv) {
  var _a;
  if (((_a = readSelection()) == null ? void 0 : _a.wanted.length) === 0) process.exit(0);
  const journal = new Journal((0, import_node_path2.join)(atStart.env[FOLDER] ?? "", "journals", `${process.pid}-${process.hrtime.bigint()}`));
  const env = JSON.parse(JSON.stringify(atStart.env));
  removeProbes(env);
  removeProbes(process.env);
  journal.write({ event: "start", runner, at: now(), cwd: atStart.cwd, argv, env, ancestors: ancestors() });
  return journal;
}
function isWatched() {
  return process.env[FOLDER] !== void 0;
}
function readSelection() {
  return quietly(() => JSON.parse((0, import_node_fs.readFileSync)((0, import_node_path2.join)(atStart.env[FOLDER] ?? "", "selection.json"), "utf8")));
}
function quietly(action) {
  try {
    return action();
  } catch {
    return void 0;
  }
}
function describeError(error) {
  return quietly(() => String((error == null ? void 0 : error.message) ?? error)) ?? "";
}
function ancestors() {
  const found = [];
  quietly(() => {
    var _a;
    for (let pid = process.ppid; pid > 1 && String(pid) !== atStart.env[OBSERVER_PID]; ) {
      const argv = (0, import_node_fs.readFileSync)(`/proc/${pid}/cmdline`, "utf8").split("\0");
      found.push({ cwd: (0, import_node_fs.readlinkSync)(`/proc/${pid}/cwd`), argv });
      pid = Number((_a = /^PPid:\s*(\d+)/m.exec((0, import_node_fs.readFileSync)(`/proc/${pid}/status`, "utf8"))) == null ? void 0 : _a[1]);
    }
  });
  return found;
}

// lib/checks/runners/probes/jest.ts
var STATUS = { passed: "passed", failed: "failed" };
function watchJest(exports2) {
  const readConfigs = async (...args) => {
    const configs = await exports2.readConfigs(...args);
    if (!isWatched()) return configs;
    Reflect.set(globalThis, /* @__PURE__ */ Symbol.for("code-improver.jest"), Reporter);
    const ours = [(0, import_node_path3.join)((0, import_node_path3.dirname)(__filename), "jest-reporter.cjs"), {}];
    const reporters = [...configs.globalConfig.reporters ?? [["default", {}]], ours];
    return { ...configs, globalConfig: Object.freeze({ ...configs.globalConfig, reporters, ...narrowing() }) };
  };
  return Object.defineProperty({ ...exports2, readConfigs }, "__esModule", { value: true });
}
function narrowing() {
  var _a;
  const wanted = (_a = readSelection()) == null ? void 0 : _a.wanted;
  if (!wanted) return {};
  const testNamePattern = fullNamePattern(wanted);
  return {
    runTestsByPath: true,
    nonFlagArgs: wanted.map(({ file }) => file),
    onlyChanged: false,
    findRelatedTests: false,
    shard: void 0,
    ...testNamePattern && { testNamePattern }
  };
}
var _journal, _projects, _files;
var Reporter = class {
  constructor() {
    __privateAdd(this, _journal, begin("jest"));
    __privateAdd(this, _projects, /* @__PURE__ */ new Set());
    __privateAdd(this, _files, 0);
  }
  onTestResult({ context: { config } }, result) {
    var _a;
    const place = { file: result.testFilePath, variant: (_a = config.displayName) == null ? void 0 : _a.name };
    __privateSet(this, _files, __privateGet(this, _files) + 1);
    __privateGet(this, _projects).add(config);
    for (const { ancestorTitles, title, status: status2, failureMessages } of result.testResults) {
      const path = [...ancestorTitles, title];
      __privateGet(this, _journal).result({ ...place, path, status: STATUS[status2] ?? "skipped", message: failureMessages[0] });
    }
    if (!result.testExecError) return;
    const message = result.testExecError.message || (result.failureMessage ?? "");
    const status = result.testResults.length === 0 ? "did-not-load" : "failed";
    __privateGet(this, _journal).result({ ...place, path: [], status, message, outside: true });
  }
  onRunComplete(_, totals) {
    for (const each of __privateGet(this, _projects)) {
      const { setupFiles, setupFilesAfterEnv, snapshotSerializers, globalSetup, globalTeardown } = each;
      const files = [setupFiles, setupFilesAfterEnv, snapshotSerializers, globalSetup, globalTeardown];
      __privateGet(this, _journal).support(files, each.testEnvironment);
    }
    __privateGet(this, _journal).end(__privateGet(this, _files) === totals.numTotalTestSuites && !totals.wasInterrupted);
  }
};
_journal = new WeakMap();
_projects = new WeakMap();
_files = new WeakMap();

// lib/checks/runners/probes/mocha.ts
var import_node_path4 = require("path");
function watchMocha({ prototype }) {
  const { loadFilesAsync, run } = prototype;
  const journals = /* @__PURE__ */ new WeakMap();
  const journalOf = (mocha) => {
    if (isWatched()) quietly(() => journals.set(mocha, beginRun(mocha)));
    return journals.get(mocha);
  };
  prototype.loadFilesAsync = async function(...args) {
    const journal = journalOf(this);
    let file = null;
    this.suite.on("pre-require", (_, loading) => {
      file = (0, import_node_path4.resolve)(loading);
    });
    try {
      return await loadFilesAsync.apply(this, args);
    } catch (error) {
      journal == null ? void 0 : journal.result({ file, path: [], status: "did-not-load", message: describeError(error) });
      journal == null ? void 0 : journal.end(false);
      throw error;
    }
  };
  prototype.run = function(...args) {
    const journal = journalOf(this);
    const runner = run.apply(this, args);
    if (journal) watchRunner(runner, journal, this);
    return runner;
  };
}
function beginRun(mocha) {
  const journal = begin("mocha");
  const { options } = mocha;
  journal.support(options.require, options.file, options.config);
  const selection = readSelection();
  if (!selection) return journal;
  const kept = mocha.files.map((file) => (0, import_node_path4.resolve)(file)).filter((file) => !selection.unwanted.includes(file));
  mocha.files = [.../* @__PURE__ */ new Set([...kept, ...selection.wanted.map(({ file }) => file)])];
  const pattern = fullNamePattern(selection.wanted);
  if (pattern) Object.assign(options, { grep: new RegExp(pattern), invert: false });
  return journal;
}
function watchRunner(runner, journal, { options }) {
  let complete = true;
  const record2 = (status) => (test, error) => quietly(() => {
    var _a, _b, _c;
    const file = test.file ?? ((_a = test.parent) == null ? void 0 : _a.file) ?? null;
    const outside = status === "failed" && test.type !== "test";
    if (status === "failed" && (outside || options.bail || ((_c = (_b = test.parent) == null ? void 0 : _b.bail) == null ? void 0 : _c.call(_b)))) complete = false;
    journal.result({ file, path: test.titlePath(), status, outside, message: error ? describeError(error) : "" });
  });
  runner.on("pass", record2("passed"));
  runner.on("pending", record2("skipped"));
  runner.on("fail", record2("failed"));
  runner.prependListener("end", () => journal.end(complete));
}

// lib/checks/runners/probes/node-test.ts
var import_node_path5 = require("path");
var import_node_stream = require("stream");
var import_node_url = require("url");
var SHARED_JOURNAL = "CODE_IMPROVER_JOURNAL";
var SETUP_FLAG = /^(-r|--require|--import|--(experimental-)?loader|--test-global-setup|--env-file)$/;
function watchNodeTest() {
  const shared = process.env[SHARED_JOURNAL];
  const [, main, ...rest] = process.argv;
  if (shared && process.env.NODE_TEST_CONTEXT && main) {
    delete process.env[SHARED_JOURNAL];
    removeProbes(process.env);
    listen(watchFile(new Journal(shared), main));
    return;
  }
  const argv = [process.execPath, ...process.execArgv, "--", ...main ? [main, ...rest] : []];
  let listener;
  listen((type, event) => {
    if (!listener && isWatched()) listener = watchRun(argv, isWholeFile(event), main);
    listener == null ? void 0 : listener(type, event);
  });
}
function listen(listener) {
  const inherited = Object.getPrototypeOf(import_node_stream.Readable.prototype);
  Object.defineProperty(import_node_stream.Readable.prototype, "emit", {
    configurable: true,
    writable: true,
    value: function emit(...args) {
      const [type, event] = args;
      if (typeof type === "string" && type.startsWith("test:") && this.constructor.name === "TestsStream") {
        quietly(() => listener(type, event));
      }
      return inherited.emit.apply(this, args);
    }
  });
}
function watchRun(argv, startsFiles, main) {
  const inherited = { ...process.env };
  const journal = begin("node:test", argv);
  const words = process.execArgv.flatMap((word) => word.split("="));
  journal.support(words.filter((_, index) => SETUP_FLAG.test(words[index - 1] ?? "")));
  if (startsFiles) Object.assign(process.env, inherited, { [SHARED_JOURNAL]: journal.file });
  const listener = startsFiles ? watchFileProcesses(journal) : watchTests(journal, process.execArgv.includes("--test") ? void 0 : main);
  return (type, event) => {
    listener(type, event);
    if (type === "test:plan" && event.nesting === 0) journal.end(true);
  };
}
function watchFileProcesses(journal) {
  const printed = /* @__PURE__ */ new Map();
  const withTests = /* @__PURE__ */ new Set();
  return (type, event) => {
    var _a, _b;
    const file = fileOf(event);
    if (file === null) return;
    if (type === "test:stderr") printed.set(file, `${printed.get(file) ?? ""}${event.message}
`.slice(-4e3));
    if (type === "test:enqueue" && isWholeFile(event)) journal.write({ event: "open", part: file });
    if (type !== "test:pass" && type !== "test:fail") return;
    if (!isWholeFile(event)) withTests.add(file);
    else if (type === "test:fail") {
      const text = printed.get(file) ?? "";
      const message = ((_a = /^\w*Error\b.*/m.exec(text)) == null ? void 0 : _a[0]) ?? (text || describeError((_b = event.details) == null ? void 0 : _b.error));
      const isTest = !withTests.has(file) && message.startsWith("AssertionError");
      const status = isTest || withTests.has(file) ? "failed" : "did-not-load";
      journal.result({ file, path: [], status, message, outside: !isTest });
      if (!withTests.has(file) && /^\w*Error\b/.test(message)) journal.write({ event: "close", part: file });
    }
  };
}
function watchFile(journal, file) {
  const listener = watchTests(journal, file);
  let hasTests = false;
  process.once("beforeExit", (code) => {
    if (hasTests) return;
    if (code === 0) journal.result({ file, path: [], status: "passed" });
    journal.write({ event: "close", part: file });
  });
  return (type, event) => {
    hasTests = true;
    listener(type, event);
    if (type === "test:plan" && event.nesting === 0) journal.write({ event: "close", part: file });
  };
}
function watchTests(journal, entry) {
  const names = [];
  let thrown;
  process.on("uncaughtExceptionMonitor", (error) => {
    thrown = describeError(error);
  });
  return (type, event) => {
    var _a, _b;
    const file = entry ?? fileOf(event);
    if (type === "test:start") names.splice(event.nesting, names.length, event.name);
    if (type === "test:diagnostic" && thrown !== void 0 && /^(Error|Warning): /.test(event.message ?? "")) {
      journal.result({ file, path: ["uncaught error"], status: "failed", message: thrown, outside: true });
    }
    if (type !== "test:pass" && type !== "test:fail") return;
    const error = (_a = event.details) == null ? void 0 : _a.error;
    const outside = ((_b = event.details) == null ? void 0 : _b.type) === "suite";
    if (outside && (type === "test:pass" || (error == null ? void 0 : error.failureType) === "subtestsFailed")) return;
    const path = [...names.slice(0, event.nesting), event.name];
    const message = error && describeError(error.cause ?? error);
    journal.result({ file, path, status: statusOf(type, event), message, outside });
  };
}
function statusOf(type, { skip, todo }) {
  if ([skip, todo].some((mark) => mark !== void 0 && mark !== false)) return "skipped";
  return type === "test:pass" ? "passed" : "failed";
}
function fileOf({ file }) {
  if (file === void 0) return null;
  return file.startsWith("file:") ? (0, import_node_url.fileURLToPath)(file) : (0, import_node_path5.resolve)(file);
}
function isWholeFile(event) {
  return event.nesting === 0 && event.name !== void 0 && (0, import_node_path5.resolve)(event.name) === fileOf(event);
}

// lib/checks/runners/probes/vitest.ts
var import_node_fs2 = require("fs");
var import_node_module = __toESM(require("module"), 1);
var import_node_path6 = require("path");
var import_node_url2 = require("url");

// lib/checks/runners/probes/vitest-loader.ts
var VITEST_HOOK = "code-improver.vitest";
function exposeVitest(url, loaded) {
  if (!url.includes("/vitest/dist/") || !loaded.source) return loaded;
  const source = typeof loaded.source === "string" ? loaded.source : new TextDecoder().decode(loaded.source);
  if (!/^(class Vitest|var Vitest = class) /m.test(source)) return loaded;
  return { ...loaded, source: `${source}
;globalThis[Symbol.for("${VITEST_HOOK}")]?.(Vitest);` };
}

// lib/checks/runners/probes/vitest.ts
var STATUS2 = { pass: "passed", fail: "failed", skip: "skipped", todo: "skipped" };
function watchVitest() {
  if (!/[\\/]vitest[\\/](vitest\.mjs|dist[\\/]cli\.js)$/.test((0, import_node_fs2.realpathSync)(process.argv[1] ?? "."))) return;
  Reflect.set(globalThis, Symbol.for(VITEST_HOOK), watchClass);
  const { registerHooks } = import_node_module.default;
  if (registerHooks && Number.parseInt(process.versions.node, 10) >= 25) {
    registerHooks({ load: (url, context, next) => exposeVitest(url, next(url, context)) });
  } else import_node_module.default.register((0, import_node_url2.pathToFileURL)((0, import_node_path6.join)((0, import_node_path6.dirname)(__filename), "vitest-loader.mjs")));
}
function watchClass({ prototype }) {
  const { start, report } = prototype;
  const journals = /* @__PURE__ */ new WeakMap();
  prototype.start = function(filters) {
    var _a;
    if (!isWatched()) return start.call(this, filters);
    journals.set(this, begin("vitest"));
    const wanted = (_a = readSelection()) == null ? void 0 : _a.wanted;
    const pattern = wanted && fullNamePattern(wanted);
    if (pattern) for (const { config } of [this, ...this.projects]) config.testNamePattern = new RegExp(pattern);
    return start.call(this, (wanted == null ? void 0 : wanted.map(({ file }) => file)) ?? filters);
  };
  prototype.report = function(name, ...args) {
    const journal = journals.get(this);
    if (journal && (name === "onFinished" || name === "onTestRunEnd")) {
      journals.delete(this);
      quietly(() => record(this, journal));
    }
    return report.call(this, name, ...args);
  };
}
function record(vitest, journal) {
  let complete = true;
  let failures = 0;
  for (const root of vitest.state.getFiles()) {
    const place = { file: root.filepath, variant: root.projectName || void 0 };
    const visit = ({ tasks, result, mode }, path) => {
      var _a;
      const error = (_a = result == null ? void 0 : result.errors) == null ? void 0 : _a[0];
      const message = error === void 0 ? void 0 : describeError(error);
      const status = STATUS2[(result == null ? void 0 : result.state) ?? mode];
      if (!status) complete = false;
      if (status === "failed") failures += 1;
      if (status && !tasks) journal.result({ ...place, path, status, message });
      if (tasks && error) {
        const isUnloaded = path.length === 0 && tasks.length === 0;
        journal.result({ ...place, path, status: isUnloaded ? "did-not-load" : "failed", message, outside: true });
      }
      for (const task of tasks ?? []) visit(task, [...path, task.name]);
    };
    visit(root, []);
  }
  for (const error of vitest.state.getUnhandledErrors()) {
    const message = describeError(error);
    journal.result({ file: null, path: ["uncaught error"], status: "failed", message, outside: true });
  }
  for (const { config } of [vitest, ...vitest.projects]) {
    journal.support(config.setupFiles, config.globalSetup, config.config);
  }
  const { bail } = vitest.config;
  journal.end(complete && !(bail && failures >= bail));
}

// lib/checks/runners/probes/preload.ts
var BY_MODULE = [
  [/[\\/]mocha[\\/]lib[\\/]mocha\.c?js$/, watchMocha],
  [/[\\/]jest-config[\\/]build[\\/]index\.js$/, watchJest]
];
function watchModules() {
  const prototype = import_node_module2.default.prototype;
  const { load } = prototype;
  prototype.load = function(file) {
    var _a;
    load.call(this, file);
    const watch = (_a = BY_MODULE.find(([pattern]) => pattern.test(file))) == null ? void 0 : _a[1];
    if (watch) this.exports = quietly(() => watch(this.exports)) ?? this.exports;
  };
}
function restoreShims() {
  const shims = (0, import_node_path7.join)(process.env[FOLDER] ?? "", "bin");
  const path = process.env.PATH;
  if (process.platform !== "win32" && path && !path.includes(shims)) process.env.PATH = shims + import_node_path7.delimiter + path;
}
if (import_node_worker_threads.isMainThread && isWatched()) {
  for (const step of [restoreShims, watchModules, watchVitest, watchNodeTest]) quietly(step);
}
