"""The plugin that runs the wanted tests, and reports each as it ends."""

from __future__ import annotations

import gc
import os
import re
import threading
import time
import unittest
from collections import Counter
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Callable, TypeVar, cast  # noqa: UP035

import ojudge_blame as blame
import ojudge_files as files
import ojudge_tests as tests
import pytest  # type: ignore[import-not-found, unused-ignore]
from ojudge_loader import Lack, Loader
from ojudge_notebooks import forgive_failing_statements
from ojudge_report import Element, Report, testcase
from ojudge_settings import advice_on_plugins
from ojudge_watch import Equality, FileAccess, Functions

SKIPS = (unittest.SkipTest, pytest.skip.Exception)
Hook = TypeVar("Hook", bound=Callable[..., Any])


def first(hook: Hook) -> Hook:
    return cast("Hook", pytest.hookimpl(tryfirst=True)(hook))


def around(hook: Hook) -> Hook:
    return cast("Hook", pytest.hookimpl(hookwrapper=True, tryfirst=True)(hook))


class Outcome:
    """How the running test has fared so far."""

    def __init__(self) -> None:
        self.fault: Element | None = None
        self.output = ""
        # The exception of the step that pytest reports on next.
        self.error: BaseException | None = None
        self.is_unittest = False
        self.has_run_subtest = False
        self.has_skipped_subtest = False

    def note(self, fault: Element) -> None:
        """Keeps the first thing that went wrong. A failure outweighs a skip."""
        if self.fault is None or self.fault.tag == "skipped":
            self.fault = fault

    def note_skipped_subtest(self, skip: BaseException) -> None:
        self.has_skipped_subtest = True
        if blame.is_raised_by_student(skip):
            self.note(Element("skipped", {}))


class Plugin:
    def __init__(self, report: Report, wanted: set[str], access: FileAccess) -> None:
        self.report = report
        # Empty in the reference's run, which is to find the tests.
        self.wanted = wanted
        self.access = access
        self.loader = Loader(allows_stand_ins=bool(wanted))
        self.equality = Equality()
        self.outcome = Outcome()
        self.ids: dict[Any, str] = {}
        self.counts: Counter[str] = Counter()
        self.files_with_report: set[str] = set()
        self.has_collected = False
        self.has_tracebacks = False

    @first
    def pytest_load_initial_conftests(self) -> None:
        self.allow_skipped_subtests()
        # No code of the teacher's or the student's has run yet.
        self.functions = Functions()
        # run_pytest.py has turned the collector off. What is loaded by now is never garbage.
        gc.freeze()
        gc.enable()
        files.add_to_import_path()
        if self.wanted:
            forgive_failing_statements()
        self.report.start("")

    def allow_skipped_subtests(self) -> None:
        """Before pytest 9, a skip in one `subTest` ends the test, and hides the other subtests."""
        sub_test = unittest.TestCase.subTest

        @contextmanager
        def skippable(*arguments: Any, **keywords: Any) -> Iterator[None]:
            __tracebackhide__ = True
            self.outcome.is_unittest = True
            with sub_test(*arguments, **keywords):
                try:
                    yield
                except SKIPS as skip:
                    self.outcome.note_skipped_subtest(skip)
                else:
                    self.outcome.has_run_subtest = True

        unittest.TestCase.subTest = skippable  # type: ignore[method-assign]

    def pytest_configure(self, config: Any) -> None:
        self.has_tracebacks = config.getoption("tbstyle") != "no"
        # Before pytest 8.4, an async test that no plugin runs is skipped.
        if hasattr(pytest, "PytestUnhandledCoroutineWarning"):
            warning = "error::pytest.PytestUnhandledCoroutineWarning"
            config.addinivalue_line("filterwarnings", warning)

    @first
    def pytest_report_teststatus(self) -> tuple[str, str, str]:
        """No progress letters: those of subtests would be captured as the student's output."""
        return "", "", ""

    def pytest_collectstart(self, collector: Any) -> None:
        self.has_collected = True
        if isinstance(collector, pytest.Module):
            self.report.start(collector.nodeid)

    def pytest_collectreport(self, report: Any) -> None:
        error = self.loader.take_error()
        if not report.passed:
            self.files_with_report.add(report.nodeid.partition("::")[0])
            fault = self.fault_of(report, error)
            # The file's fault says more than the names that it lacked before that.
            self.loader.stand_ins.pop(report.nodeid, None)
            if error is not None and report.failed:
                # pytest's own text would show the loader's frames.
                fault.text = blame.trace(error)
            self.report.add_fault(report.nodeid, fault)

    def pytest_itemcollected(self, item: Any) -> None:
        """Gives a test its id, which has a position in place of arguments, as those may vary."""
        self.files_with_report.add(item.nodeid.partition("::")[0])
        function = f"{item.parent.nodeid}::{tests.source_name(item) or item.name}"
        self.counts[function] += 1
        if item.nodeid == function or item.nodeid in self.wanted:
            self.ids[item] = item.nodeid
        else:
            self.ids[item] = f"{function}[#{self.counts[function]}]"

    def pytest_collection_modifyitems(self, items: list[Any]) -> None:
        self.report.start("")
        if self.wanted:
            items[:] = [item for item in items if self.ids[item] in self.wanted]
            for absent in self.wanted.difference(self.ids.values()):
                lack = self.loader.lack_in(absent.partition("::")[0])
                if lack is not None:
                    self.report.add_fault(absent, error_of(lack))
            return
        for name in self.access.tests:
            if name not in self.files_with_report and is_meant_to_have_tests(name):
                message = "pytest finds no test in this file"
                self.report.add_fault(name, Element("error", {"message": message}))

    @around
    def pytest_runtest_protocol(self, item: Any) -> Generator[None, Any, None]:
        self.report.start(self.ids[item])
        self.outcome = Outcome()
        self.loader.is_running_tests = True
        self.access.before_test()
        tests.forget_score(item)
        threads = set(threading.enumerate())
        began = time.process_time()
        protocol = yield
        if protocol.excinfo:
            return
        fault = self.finish(item, time.process_time() - began)
        # The next tests must not pay for this one's threads, so they get a new process.
        if fault and fault.tag != "skipped" and set(threading.enumerate()) - threads:
            os._exit(0)

    @first
    def pytest_runtest_setup(self, item: Any) -> None:
        self.loader.fail_if_lacking(item)

    @around
    def pytest_runtest_makereport(self, call: Any) -> Generator[None, Any, None]:
        # unittest's exception reaches `call` only within this hook.
        yield
        self.outcome.error = call.excinfo.value if call.excinfo else None

    def pytest_runtest_logreport(self, report: Any) -> None:
        outcome = self.outcome
        is_subtest = hasattr(report, "context")
        if not is_subtest or report.failed:
            outcome.output = report.capstdout or outcome.output
        if report.passed:
            # To pytest, a `subTest` whose skip was caught has passed.
            if is_subtest and not outcome.is_unittest:
                outcome.has_run_subtest = True
        elif is_subtest and report.skipped and outcome.error:
            outcome.note_skipped_subtest(outcome.error)
        else:
            outcome.note(self.fault_of(report, outcome.error))

    def finish(self, item: Any, seconds: float) -> Element | None:
        outcome = self.outcome
        if outcome.has_skipped_subtest and not outcome.has_run_subtest:
            outcome.note(Element("skipped", {}))
        lack = self.loader.take_error()
        fault = error_of(lack) if lack else outcome.fault

        case = testcase(item.nodeid)
        case.attributes.update(
            tests.attributes_of(item), id=self.ids[item], time=str(seconds)
        )
        case.children += [fault] if fault else []
        case.children.append(Element("system-out", {}, outcome.output))
        case.children += self.equality.take_signs()
        case.children += self.functions.replaced()
        case.children += self.access.signs.values()
        case.children += self.access.take_opened()
        self.report.add(case)
        return fault

    def fault_of(self, report: Any, error: BaseException | None) -> Element:
        if report.skipped:
            return Element("skipped", {})
        # pytest raises a shared fixture's error again for each test that needs it.
        if isinstance(error, Lack):
            return error_of(error.error)
        text = report.longreprtext
        errors = [
            line[1:].strip() for line in text.splitlines() if line.startswith("E ")
        ]
        crash = getattr(report.longrepr, "reprcrash", None)
        message = crash.message if crash else errors[-1] if errors else text
        is_assertion = isinstance(error, (AssertionError, pytest.fail.Exception))
        fault = Element("failure" if is_assertion else "error", {"message": message})
        if error is not None:
            fault = with_blame(fault, error)
        if not self.wanted:
            fault.attributes["message"] += advice_on_plugins()
        # pytest's own traceback, which is off unless asked for, parses the file for each failure.
        if crash and error is not None and not self.has_tracebacks:
            text = blame.trace(error)
        fault.text = text
        return fault


def with_blame(fault: Element, error: BaseException) -> Element:
    missing = blame.missing_name(error)
    if missing is not None:
        fault.attributes["missing"] = missing.name
    return blame.own_fault(error) or fault


def error_of(error: BaseException) -> Element:
    fault = with_blame(Element("error", {"message": blame.summary(error)}), error)
    fault.text = blame.trace(error)
    return fault


def is_meant_to_have_tests(name: str) -> bool:
    """A file that another one names is a helper, whatever it is called."""
    stem = Path(name).stem
    mention = re.compile(rf"\b{re.escape(stem)}\b")
    others = [other for other in files.suite_sources() if other != name]
    return "test" in stem and not any(
        mention.search(files.text_of(other)) for other in others
    )
