"""Runs pytest for ojudge, reporting each test as it ends. docs/suites.md describes the three files.

The modules beside this one have names that no student's file is likely to have.
"""

from __future__ import annotations

import gc

# Loading pytest makes many objects and no garbage. The plugin turns the collector on again.
gc.disable()

import ast

# pytest imports difflib and pdb late, by when a student's file of that name would be found first.
import difflib  # noqa: F401
import os
import pdb  # noqa: F401, T100
import sys
from pathlib import Path
from typing import Any

import pytest  # type: ignore[import-not-found, unused-ignore]
from ojudge_loader import Loader
from ojudge_plugin import Plugin, error_of
from ojudge_report import Report
from ojudge_settings import Settings, advice_on_plugins
from ojudge_watch import FileAccess, ShowOperands

OPTIONS = [
    "--rootdir=.",
    "--confcutdir=.",
    "--tb=no",
    "-q",
    "-p",
    "no:cacheprovider",
    "--continue-on-collection-errors",
    "--maxfail=0",
]


def extend_rewriting(rewrite: Any, loader: Loader) -> None:
    """`ShowOperands` comes after pytest's own rewriting, so that its messages stay the same."""
    rewrite_asserts = rewrite.rewrite_asserts

    def rewrite_all(module: ast.Module, source: bytes, path: str, *rest: Any) -> None:
        loader.leave_out_statements(module, path)
        rewrite_asserts(module, source, path, *rest)
        ShowOperands().visit(module)

    rewrite.rewrite_asserts = rewrite_all


def run_tests(report: Report, tests: list[str], flags: list[str]) -> int:
    report_file, _, wanted_file = sys.argv[1:4]
    lines = Path(wanted_file).read_text("utf-8").rstrip("\n").split("\n")[1:]
    wanted = {line.split("\t", 1)[1] for line in lines}
    settings = Settings(tests)
    options = settings.options()
    tests = settings.test_files(tests)
    hides_tests = "OJUDGE_HIDE_TESTS" in os.environ
    access = FileAccess(tests, report_file, hides_tests=hides_tests)
    plugin = Plugin(report, wanted, access)
    if wanted:
        wanted_files = {test.partition("::")[0] for test in wanted}
        tests = [name for name in tests if name in wanted_files]

    # pytest has no hooks for these two steps.
    modules: dict[str, Any] = sys.modules
    extend_rewriting(modules["_pytest.assertion.rewrite"], plugin.loader)
    for importer in (modules["_pytest.python"], modules["_pytest.config"]):
        importer.import_path = plugin.loader.around(importer.import_path)

    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    paths = [f"./{name}" for name in tests]
    code = int(pytest.main([*options, *OPTIONS, *flags, *paths], plugins=[plugin]))
    error = plugin.loader.take_error()
    if error is not None and not plugin.has_collected:
        # A conftest.py could not be imported, which stops all tests.
        for name in tests:
            report.add_fault(name, error_of(error))
        return 0
    if code == pytest.ExitCode.USAGE_ERROR:
        print(advice_on_plugins(), file=sys.stderr)
    return 0 if code == pytest.ExitCode.TESTS_FAILED else code


def main() -> None:
    report = Report(*sys.argv[1:3])
    split = sys.argv.index("--")
    code = run_tests(report, sys.argv[4:split], sys.argv[split + 1 :])
    sys.stderr.flush()
    # A thread that is still running must not keep the process alive.
    os._exit(code)


main()
