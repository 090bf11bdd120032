"""Every Python process of an observed check loads this first. It waits for a test runner to be imported."""

import os
import sys

_HERE = os.path.dirname(os.path.abspath(__file__))
_PROBES = {"_pytest.config": "code_improver_pytest", "unittest": "code_improver_unittest"}


class _Finder:
    """Hands a runner's module to its probe as soon as it has loaded."""

    def __init__(self):
        self.waiting = {name: __import__(probe) for name, probe in _PROBES.items()}

    def find_spec(self, name, path=None, target=None):
        probe = self.waiting.pop(name, None)
        if probe is None:
            return None
        from importlib.util import find_spec

        # Out of `waiting`, the name goes to the other finders. It comes back since `python -m` looks twice.
        try:
            spec = find_spec(name)
        finally:
            self.waiting[name] = probe
        if spec is None or not hasattr(spec.loader, "path"):
            return spec
        execute = spec.loader.exec_module

        def execute_and_watch(module):
            execute(module)
            probe.watch(module)

        spec.loader.exec_module = execute_and_watch
        return spec


def _watch():
    sys.meta_path.insert(0, _Finder())
    # The shim that started this process took itself off the PATH.
    shims = os.path.join(os.path.dirname(_HERE), "bin")
    if os.name == "posix" and shims not in os.environ.get("PATH", shims):
        os.environ["PATH"] = shims + os.pathsep + os.environ["PATH"]


def _load_the_one_this_hides():
    sys.path[:] = [entry for entry in sys.path if entry != _HERE]
    ours = sys.modules.pop("sitecustomize")
    try:
        __import__("sitecustomize")
    except ImportError as error:
        if getattr(error, "name", "sitecustomize") != "sitecustomize":
            raise
    finally:
        sys.modules.setdefault("sitecustomize", ours)


if "CODE_IMPROVER_OBSERVER" in os.environ and sys.version_info[0] >= 3:
    _watch()
_load_the_one_this_hides()
