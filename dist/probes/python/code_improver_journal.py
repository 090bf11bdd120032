"""Writes down one run of a runner, in the format of ../../types.ts."""

import os
import sys

# Taken before the runner changes them, or a test replaces them with mocks.
from os import O_APPEND, O_CREAT, O_WRONLY, close, write
from os import open as open_descriptor
from time import time

_CWD = os.getcwd()
_ENV = dict(os.environ)
_FOLDER = _ENV.get("CODE_IMPROVER_OBSERVER", "")
_OURS = ("OBSERVER", "OBSERVER_PID", "PROBES", "PRELOAD", "NODE")


def is_watched():
    """False inside a runner that has begun."""
    return "CODE_IMPROVER_OBSERVER" in os.environ


def describe(error):
    try:
        return "{}: {}".format(type(error).__name__, error)
    except Exception:
        return type(error).__name__


class Journal:
    """From its start to its end, the probes are hidden from whatever the runner's tests start."""

    def __init__(self, runner):
        import json

        self.dumps = json.dumps
        self.file = os.path.join(_FOLDER, "journals", "{}-{}".format(os.getpid(), int(time() * 1e6)))
        self.pid = os.getpid()
        self.wanted = None
        selection = os.path.join(_FOLDER, "selection.json")
        if os.path.exists(selection):
            with open(selection, encoding="utf-8") as text:
                self.wanted = {each["file"]: each.get("paths") for each in json.load(text)["wanted"]}
            if not self.wanted:
                os._exit(0)
        self.hidden = _remove_probes(os.environ)
        env = dict(_ENV)
        _remove_probes(env)
        self.write("start", runner=runner, at=time() * 1000, cwd=_CWD, argv=_argv(), env=env, ancestors=_ancestors())

    def write(self, event, **fields):
        # A test that forks must not be recorded twice.
        if os.getpid() != self.pid:
            return
        try:
            descriptor = open_descriptor(self.file, O_WRONLY | O_APPEND | O_CREAT)
            write(descriptor, (self.dumps(dict(fields, event=event)) + "\n").encode())
            close(descriptor)
        except OSError:
            pass

    def result(self, file, path, status, message="", outside=False):
        self.write("result", file=file, path=path, status=status, message=message[:2000], outside=outside)

    def wants(self, file, path):
        paths = self.wanted.get(file, [])
        return paths is None or any(path[: len(each)] == each for each in paths)

    def end(self, complete):
        self.write("end", at=time() * 1000, complete=complete)
        os.environ.update(self.hidden)


def _remove_probes(env):
    """Returns the variables as they were."""
    before = {name: env.pop(name) for name in ("CODE_IMPROVER_" + each for each in _OURS) if name in env}
    for name, separator, ours in (
        ("PATH", os.pathsep, os.path.join(_FOLDER, "bin")),
        ("PYTHONPATH", os.pathsep, os.path.join(_FOLDER, "python")),
        ("NODE_OPTIONS", " ", before.get("CODE_IMPROVER_PRELOAD")),
    ):
        if ours and ours in env.get(name, ""):
            before[name] = env.pop(name)
            rest = before[name].replace(ours + separator, "").replace(separator + ours, "").replace(ours, "")
            if rest:
                env[name] = rest
    return before


def _argv():
    if hasattr(sys, "orig_argv"):
        return [sys.executable] + sys.orig_argv[1:]
    spec = getattr(sys.modules["__main__"], "__spec__", None)
    return [sys.executable] + (["-m", spec.name] if spec else sys.argv[:1]) + sys.argv[1:]


def _ancestors():
    """The processes between the observer and this one, where the system has a /proc."""
    found = []
    pid = os.getppid()
    try:
        while pid > 1 and str(pid) != _ENV.get("CODE_IMPROVER_OBSERVER_PID"):
            folder = "/proc/{}/".format(pid)
            with open(folder + "cmdline", errors="replace") as words, open(folder + "stat", errors="replace") as stat:
                found.append({"cwd": os.readlink(folder + "cwd"), "argv": words.read().split("\0")})
                pid = int(stat.read().rpartition(")")[2].split()[1])
    except OSError:
        pass
    return found
