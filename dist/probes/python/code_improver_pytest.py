"""Joins pytest as a plugin. Naming one in PYTEST_PLUGINS would break a check that sets its own PYTHONPATH."""

import os

from code_improver_journal import Journal, is_watched


def watch(module):
    prepare = module._prepareconfig

    def prepare_and_join(*args, **kwargs):
        if not is_watched():
            return prepare(*args, **kwargs)
        journal = Journal("pytest")
        try:
            config = prepare(*args, **kwargs)
        except BaseException as error:
            if hasattr(error, "path"):
                journal.result(str(error.path), [], "did-not-load", str(error))
            journal.end(False)
            raise
        if journal.wanted is not None:
            config.args = list(journal.wanted)
            config.option.continue_on_collection_errors = True
            # Workers of xdist would read the original arguments, and these two would choose by an earlier run.
            vars(config.option).update(numprocesses=0, dist="no", tx=[], lf=False, stepwise=False)
        config.pluginmanager.register(Plugin(journal, config), "code-improver")
        return config

    module._prepareconfig = prepare_and_join


class Plugin:
    def __init__(self, journal, config):
        self.journal = journal
        self.config = config
        self.files = {}
        self.outcomes = {}
        self.finished = 0
        self.complete = True

    def locate(self, nodeid):
        head, bracket, parameters = nodeid.partition("[") if "::" in nodeid.partition("[")[0] else (nodeid, "", "")
        file, *path = head.split("::")
        if path:
            path[-1] += bracket + parameters
        return self.files.get(nodeid) or os.path.join(str(self.config.rootdir), file), path

    def pytest_collection_modifyitems(self, items):
        self.files = {item.nodeid: str(getattr(item, "path", None) or item.fspath) for item in items}
        if self.journal.wanted is not None:
            items[:] = [item for item in items if self.journal.wants(*self.locate(item.nodeid))]

    def pytest_collectreport(self, report):
        if report.failed:
            self.journal.result(*self.locate(report.nodeid), "did-not-load", _message(report))

    def pytest_runtest_logreport(self, report):
        """A test has a report for its setup, its call, each subtest and its teardown. The first failure stands."""
        status, message = self.outcomes.get(report.nodeid, ("skipped", ""))
        if status != "failed" and report.failed:
            status, message = "failed", _message(report)
        elif status != "failed" and report.when == "call":
            status = "passed" if report.passed else "skipped"
        self.outcomes[report.nodeid] = status, message
        # A worker of xdist that crashed leaves one report, of no phase.
        if report.when not in ("setup", "call"):
            self.finished += 1
            self.complete &= report.when == "teardown"
            self.journal.result(*self.locate(report.nodeid), *self.outcomes.pop(report.nodeid))

    def pytest_sessionfinish(self, session, exitstatus):
        # 0 is passed, 1 is failed and 5 is no tests; the others are interruptions.
        planned = 0 if self.config.option.collectonly else session.testscollected
        self.complete &= int(exitstatus) in (0, 1, 5) and self.finished >= planned
        plugins = self.config.pluginmanager.get_plugins()
        files = [getattr(plugin, "__file__", None) for plugin in plugins] + [getattr(self.config, "inipath", None)]
        self.journal.write("support", files=[str(file) for file in files if file and "_pytest" not in str(file)])

    def pytest_unconfigure(self):
        self.journal.end(self.complete)


def _message(report):
    crash = getattr(report.longrepr, "reprcrash", None)
    if crash:
        return crash.message
    text = str(report.longrepr)
    return "\n".join(line[1:].strip() for line in text.splitlines() if line.startswith("E ")) or text
