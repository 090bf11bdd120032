"""Listens to the result of the outermost suite, which serves unittest's own runner and those built on it."""

import os
import sys

from code_improver_journal import Journal, describe, is_watched

_STATUS = {
    "addSuccess": "passed",
    "addFailure": "failed",
    "addError": "failed",
    "addUnexpectedSuccess": "failed",
    "addSubTest": "failed",
    "addSkip": "skipped",
    "addExpectedFailure": "skipped",
}


def watch(unittest):
    run, create_tests = unittest.TestSuite.run, unittest.TestProgram.createTests

    def create_and_watch(program, *args, **kwargs):
        try:
            return create_tests(program, *args, **kwargs)
        except BaseException as error:
            if is_watched():
                journal = Journal("unittest")
                journal.result(getattr(error, "filename", None), [], "did-not-load", describe(error))
                journal.end(False)
            raise

    def run_and_watch(suite, result, *args, **kwargs):
        if not is_watched():
            return run(suite, result, *args, **kwargs)
        journal = Journal("unittest")
        if journal.wanted is not None:
            suite = unittest.TestSuite(test for test in _flatten(suite) if _is_wanted(journal, test))
        _listen(result, journal)
        complete = False
        try:
            returned = run(suite, result, *args, **kwargs)
            complete = not result.shouldStop
            return returned
        finally:
            journal.end(complete)

    unittest.TestSuite.run = run_and_watch
    unittest.TestProgram.createTests = create_and_watch


def _listen(result, journal):
    outcomes = {}

    def note(status, test, details):
        error = next((each[1] for each in details if isinstance(each, tuple)), None)
        message = "" if error is None else describe(error)
        if type(test).__name__ == "_ErrorHolder":
            journal.result(None, [test.id()], status, message, outside=True)
        elif outcomes.get(id(test), ("",))[0] != "failed":
            outcomes[id(test)] = status, message

    def stop(test):
        file, path = _locate(test)
        status, message = outcomes.pop(id(test), ("skipped", ""))
        if status == "failed" and not path:
            status, message = "did-not-load", message.strip().splitlines()[-1]
        journal.result(file, path, status, message)

    def wrap(name):
        original = getattr(result, name)

        def listener(test, *details, **named):
            if name == "stopTest":
                stop(test)
            elif name != "addSubTest" or details[-1] is not None:
                note(_STATUS[name], test, details)
            return original(test, *details, **named)

        setattr(result, name, listener)

    for name in [*_STATUS, "stopTest"]:
        if hasattr(result, name):
            wrap(name)


def _flatten(suite):
    for test in suite:
        yield from _flatten(test) if hasattr(test, "addTest") else [test]


def _is_wanted(journal, test):
    file, path = _locate(test)
    return journal.wants(file, path) if path else file in journal.wanted


def _locate(test):
    """The path is empty for the test that the loader makes up for a module that it could not import."""
    kind = type(test)
    if kind.__module__ == "unittest.loader":
        stems = [os.path.join(folder, *test._testMethodName.split(".")) for folder in sys.path]
        files = [file for stem in stems for file in (stem + ".py", os.path.join(stem, "__init__.py"))]
        # Of a module that was asked for by name, only the last part is kept.
        files += [word.replace(".", os.sep) + ".py" for word in sys.argv if word.endswith("." + test._testMethodName)]
        files += [word for word in sys.argv if word.endswith(os.sep + test._testMethodName + ".py")]
        return next((os.path.abspath(file) for file in files if os.path.exists(file)), None), []
    if kind.__module__ == "doctest":
        return os.path.abspath(test._dt_test.filename or "."), [test.id()]
    file = getattr(sys.modules.get(kind.__module__), "__file__", None)
    return file and os.path.abspath(file), [kind.__qualname__, getattr(test, "_testMethodName", str(test))]
