"""Runs pytest for ojudge, reporting each test as it ends. docs/suites.md describes the three files."""

from __future__ import annotations

# pytest imports these late, by when a student's file of the same name would be found first.
import difflib  # noqa: F401
import inspect
import os
import pdb  # noqa: F401, T100
import re
import sys
import threading
import time
import unittest  # noqa: F401
from collections import Counter
from collections.abc import Generator
from typing import Any
from xml.sax.saxutils import escape, quoteattr

import pytest  # type: ignore[import-not-found, unused-ignore]

LONGEST_TEXT = 4000


def xml_text(text: str) -> str:
    """Shortens a text, and replaces the characters that XML cannot hold."""
    if len(text) > LONGEST_TEXT:
        text = text[: LONGEST_TEXT // 2] + "\n…\n" + text[-LONGEST_TEXT // 2 :]
    return re.sub("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]", "?", text)


def source_name(item: Any) -> str:
    """The name after `def`. That of a test which is made at run time may hold arguments."""
    code = getattr(inspect.unwrap(getattr(item, "function", len)), "__code__", None)
    return str(code.co_name) if code else ""


class Reporter:
    def __init__(self, report: str, progress: str, wanted: str) -> None:
        with open(wanted, encoding="utf-8") as file:
            lines = file.read().rstrip("\n").split("\n")[1:]
        self.wanted = {line.split("\t", 1)[1] for line in lines}
        self.ids: dict[Any, str] = {}
        self.counts: Counter[str] = Counter()
        self.report = os.open(report, os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o600)
        self.progress = os.open(progress, os.O_WRONLY | os.O_CREAT, 0o600)
        self.pid = os.getpid()
        self.fault = ""
        self.output = ""

    def start(self, node: str) -> None:
        os.ftruncate(self.progress, 0)
        os.pwrite(self.progress, node.encode(), 0)

    def note(self, report: Any, *, is_assertion: bool) -> None:
        """Keeps the first thing that went wrong."""
        self.output = report.capstdout
        if self.fault or report.passed:
            return
        if report.skipped:
            self.fault = "<skipped/>"
            return
        text = report.longreprtext
        errors = [
            line[1:].strip() for line in text.splitlines() if line.startswith("E ")
        ]
        crash = getattr(report.longrepr, "reprcrash", None)
        message = crash.message if crash else errors[-1] if errors else text
        tag = "failure" if is_assertion else "error"
        attribute = quoteattr(xml_text(message))
        self.fault = f"<{tag} message={attribute}>{escape(xml_text(text))}</{tag}>"

    def finish(self, node: str, seconds: float, item: Any = None) -> None:
        # A process that a test forked must not go on to run the other tests.
        if os.getpid() != self.pid:
            os._exit(0)
        path, bracket, arguments = node.partition("[")
        *scopes, name = re.sub(r"\.py(?=::|$)", "", path).replace("/", ".").split("::")
        facts = {
            "id": node,
            "classname": ".".join(scopes),
            "name": name + bracket + arguments,
            "time": str(seconds),
        }
        if item is not None:
            facts["id"] = self.ids[item]
            if source_name(item):
                facts["source-name"] = ".".join([*scopes, source_name(item)])
        attributes = " ".join(
            f"{key}={quoteattr(value)}" for key, value in facts.items()
        )
        output = f"<system-out>{escape(xml_text(self.output))}</system-out>"
        os.write(
            self.report,
            f"<testcase {attributes}>{self.fault}{output}</testcase>\n".encode(),
        )
        self.fault = self.output = ""
        self.start("")

    @pytest.hookimpl(tryfirst=True)  # type: ignore[untyped-decorator, unused-ignore]
    def pytest_load_initial_conftests(self) -> None:
        sys.path[:0] = [os.getcwd(), os.path.abspath("src")]
        self.start("")

    def pytest_collectstart(self, collector: Any) -> None:
        if isinstance(collector, pytest.Module):
            self.start(collector.nodeid)

    def pytest_collectreport(self, report: Any) -> None:
        if not report.passed:
            self.note(report, is_assertion=False)
            self.finish(report.nodeid, 0)

    def pytest_itemcollected(self, item: Any) -> None:
        """Gives a test its id, which has a position in place of arguments, as those may vary."""
        function = f"{item.parent.nodeid}::{source_name(item) or item.name}"
        self.counts[function] += 1
        if item.nodeid == function or item.nodeid in self.wanted:
            self.ids[item] = item.nodeid
        else:
            self.ids[item] = f"{function}[#{self.counts[function]}]"

    def pytest_collection_modifyitems(self, items: list[Any]) -> None:
        self.start("")
        if self.wanted:
            items[:] = [item for item in items if self.ids[item] in self.wanted]

    @pytest.hookimpl(hookwrapper=True)  # type: ignore[untyped-decorator, unused-ignore]
    def pytest_runtest_protocol(self, item: Any) -> Generator[None, Any, None]:
        self.start(self.ids[item])
        began = time.process_time()
        threads = set(threading.enumerate())
        outcome = yield
        if outcome.excinfo:
            return
        has_failed = self.fault.startswith(("<failure", "<error"))
        self.finish(item.nodeid, time.process_time() - began, item)
        # The next tests must not pay for this one's threads, so they get a new process.
        if has_failed and set(threading.enumerate()) - threads:
            os._exit(0)

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)  # type: ignore[untyped-decorator, unused-ignore]
    def pytest_runtest_makereport(self, call: Any) -> Generator[None, Any, None]:
        outcome = yield
        is_assertion = call.excinfo and call.excinfo.errisinstance(
            (AssertionError, pytest.fail.Exception)
        )
        self.note(outcome.get_result(), is_assertion=bool(is_assertion))


def main() -> None:
    reporter = Reporter(*sys.argv[1:4])
    split = sys.argv.index("--")
    files = sys.argv[4:split]
    flags = sys.argv[split + 1 :]
    files = [
        file
        for file in files
        if not reporter.wanted
        or any(test.startswith(f"{file}::") for test in reporter.wanted)
    ]
    settings = [
        name
        for name in ("pytest.ini", "pyproject.toml", "tox.ini", "setup.cfg")
        if os.path.exists(name)
    ]
    options = [
        "-c",
        settings[0] if settings else ".ojudge/pytest.ini",
        "--rootdir=.",
        "--confcutdir=.",
        "--tb=short",
        "-q",
        "-p",
        "no:cacheprovider",
        "--continue-on-collection-errors",
        "--maxfail=0",
    ]
    code = pytest.main(
        [*options, *flags, *(f"./{file}" for file in files)], plugins=[reporter]
    )
    sys.stderr.flush()
    # A thread that is still running must not keep the process alive.
    os._exit(0 if code in (0, 1) else int(code))


main()
