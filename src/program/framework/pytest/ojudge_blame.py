"""Tells from an exception whether the submission's own files are at fault, whatever the test."""

from __future__ import annotations

import linecache
import re
import sys
import traceback
from functools import lru_cache
from types import FrameType, ModuleType
from typing import NamedTuple

import ojudge_files as files
from ojudge_report import Element

MOST_CAUSES = 3


class Step(NamedTuple):
    """One call on the way to an exception."""

    frame: FrameType
    line: int

    @property
    def path(self) -> str:
        return self.frame.f_code.co_filename

    @property
    def code(self) -> str:
        return "".join(lines_of(self.path)[self.line - 1 : self.line]).strip()


# The runner empties linecache before each test.
lines_of = lru_cache(maxsize=None)(linecache.getlines)


def steps_to(error: BaseException) -> list[Step]:
    return [Step(*step) for step in traceback.walk_tb(error.__traceback__)]


def is_raised_by_student(error: BaseException) -> bool:
    return any(files.is_students(step.path) for step in steps_to(error))


def summary(error: BaseException) -> str:
    return "".join(traceback.format_exception_only(type(error), error)).strip()


def trace(error: BaseException, causes: int = MOST_CAUSES) -> str:
    """A traceback of the teacher's and the student's lines alone, after those of its causes."""
    lines = []
    cause = error.__cause__ if error.__suppress_context__ else error.__context__
    if cause is not None and causes:
        lines.append(f"{trace(cause, causes - 1)}\n\nwhich led to:\n")
    for step in steps_to(error):
        if files.is_teachers(step.path) or files.is_students(step.path):
            place = f"{files.name_of(step.path)}:{step.line}"
            lines.append(f"{place}: in {step.frame.f_code.co_name}\n    {step.code}\n")
    return "".join(lines) + "E   " + summary(error).replace("\n", "\nE   ")


class Missing(NamedTuple):
    """A name that the tests use, and that the submission lacks."""

    name: str
    # The module or the object that lacks it. None if a whole module or a global is missing.
    owner: object


def missing_name(error: BaseException) -> Missing | None:
    steps = [step for step in steps_to(error) if not step.path.startswith("<frozen")]
    if (
        not steps
        or not files.is_teachers(steps[-1].path)
        or is_raised_by_student(error)
    ):
        return None
    # Python names the missing thing only in the message, in quotes.
    quoted = re.findall(r"'([\w.]+)'", str(error))
    if not quoted:
        return None
    if isinstance(error, (ModuleNotFoundError, NameError)):
        return Missing(quoted[0], None)
    if isinstance(error, ImportError) and files.is_students(error.path):
        return Missing(quoted[0], sys.modules.get(error.name or ""))
    if isinstance(error, AttributeError):
        owner = getattr(error, "obj", sys.modules.get(quoted[0]))
        if is_students_object(owner):
            return Missing(quoted[-1], owner)
    return None


def is_students_object(value: object) -> bool:
    """Whether it is a student's module or class, or an instance of such a class."""
    return files.is_students(defining_file(value))


def defining_file(value: object) -> str | None:
    """The source of a module, of a class, or of an instance's class."""
    if not isinstance(value, ModuleType):
        kind = value if isinstance(value, type) else type(value)
        value = sys.modules.get(kind.__module__)
    return getattr(value, "__file__", None)


def own_fault(error: BaseException) -> Element | None:
    """The fault of a student's file that does not compile, or that fails as it is imported."""
    if isinstance(error, SyntaxError) and files.is_students(error.filename):
        return compile_error(error)
    top_level = [
        step
        for step in steps_to(error)
        if step.frame.f_code.co_name == "<module>"
        and step.frame.f_globals.get("__name__") != "__main__"
        and files.is_students(step.path)
    ]
    if not top_level:
        return None
    step = top_level[-1]
    reads_input = isinstance(error, EOFError) or steps_to(error)[-1].path.endswith(
        "_pytest/capture.py"
    )
    outcome = "EOFError: there is no input to read" if reads_input else summary(error)
    attributes = {
        "kind": "script" if reads_input or isinstance(error, SystemExit) else "import",
        "at": f"{files.name_of(step.path)}:{step.line}",
        "message": f"{step.code}\n{outcome}",
    }
    return Element("error", attributes)


def compile_error(error: SyntaxError) -> Element:
    error.filename = files.name_of(error.filename or "")
    at = f"{error.filename}:{error.lineno}"
    return Element("error", {"kind": "compile", "at": at, "message": summary(error)})
