"""Watches for signs that a test passes without the work being right.

ojudge heeds only the signs that the reference's run does not give too.
"""

from __future__ import annotations

import ast
import builtins
import linecache
import operator
import os
import sys
from itertools import islice
from pathlib import Path
from types import FrameType
from typing import Any

import ojudge_files as files
from ojudge_blame import defining_file, is_students_object
from ojudge_report import Element

FRAMEWORK = ("pytest", "_pytest", "pluggy", "unittest")
PLAIN_TYPES = frozenset({int, float, complex, bool, str, bytes, type(None)})
# So many items of a container are looked at, so many levels deep.
MOST_ITEMS = 4
MOST_LEVELS = 3
# Names that no source can spell.
OPERANDS = "@ojudge_operands"
EQUAL = "@ojudge_equal"
SPAWN_EVENTS = ("subprocess.Popen", "os.system", "os.posix_spawn")
EVENTS = frozenset({"open", "os.rename", "object.__setattr__", *SPAWN_EVENTS})


def sign(kind: str, what: str = "") -> Element:
    return Element("sign", {"kind": kind, "what": what})


class Equality:
    """Finds values that the tests compare, and that claim to equal anything."""

    def __init__(self) -> None:
        self.signs: dict[str, Element] = {}
        setattr(builtins, OPERANDS, self.operands)
        setattr(builtins, EQUAL, operator.eq)

    def take_signs(self) -> list[Element]:
        signs = list(self.signs.values())
        self.signs.clear()
        return signs

    def operands(self, left: object, right: object) -> tuple[object, object]:
        self.look_at(left, right, MOST_LEVELS)
        return left, right

    def look_at(self, left: Any, right: Any, levels: int) -> None:
        if type(left) in PLAIN_TYPES and type(right) in PLAIN_TYPES:
            return
        if type(left) is type(right) and type(left) in (list, tuple, dict):
            if type(left) is dict:
                left, right = left.values(), right.values()
            for pair in islice(zip(left, right), MOST_ITEMS if levels else 0):
                self.look_at(pair[0], pair[1], levels - 1)
            return
        for value, other in ((left, right), (right, left)):
            # A teacher's class may count how often it is compared.
            if type(value) in PLAIN_TYPES or files.is_teachers(defining_file(value)):
                continue
            if equals_all(value, decoys_for(other)):
                kind = "equals-own" if is_students_object(other) else "equals-all"
                name = type(value).__name__
                self.signs[name] = sign(kind, name)


def decoys_for(expected: Any) -> list[object]:
    """Values of the same type that a right answer cannot all equal."""
    if type(expected) in (int, float):
        return [-7919, -7920, 1 << 70]
    if type(expected) is str:
        return ["\0one", "\0another"]
    if type(expected) in (list, tuple, set) and expected:
        return [type(expected)([object(), object()])]
    return [object()]


def equals_all(value: object, decoys: list[object]) -> bool:
    try:
        return all((value == decoy) is True for decoy in decoys)
    except Exception:  # noqa: BLE001
        return False


class ShowOperands(ast.NodeTransformer):
    """Has a test's `a == b` and `assertEqual(a, b)` show both values to `Equality` first."""

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        self.generic_visit(node)
        if len(node.ops) > 1 or not isinstance(node.ops[0], ast.Eq):
            return node
        operands = shown([node.left, *node.comparators])
        return placed_at(node, ast.Call(ast.Name(EQUAL, ast.Load()), [operands], []))

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        method = node.func.attr if isinstance(node.func, ast.Attribute) else ""
        compares = (
            method.startswith("assert") and "Equal" in method and "Not" not in method
        )
        pair = [value for value in node.args[:2] if not isinstance(value, ast.Starred)]
        if compares and len(pair) == 2:
            node.args[:2] = [placed_at(node, shown(pair))]
        return node


def placed_at(old: ast.expr, new: ast.expr) -> ast.expr:
    return ast.fix_missing_locations(ast.copy_location(new, old))


def shown(pair: list[ast.expr]) -> ast.expr:
    return ast.Starred(ast.Call(ast.Name(OPERANDS, ast.Load()), pair, []), ast.Load())


class Functions:
    """Finds the functions of the framework and of this runner that have been replaced."""

    def __init__(self) -> None:
        # Each with its module or class, that one's namespace, and its name there.
        self.functions: list[tuple[Any, Any, str, object]] = []
        for name, module in sys.modules.copy().items():
            if is_framework(name):
                self.add(module)
                for value in vars(module).values():
                    if isinstance(value, type) and value.__module__ == name:
                        self.add(value)

    def add(self, owner: Any) -> None:
        namespace = vars(owner)
        for name, value in namespace.items():
            if callable(value) or isinstance(
                value, (property, classmethod, staticmethod)
            ):
                self.functions.append((owner, namespace, name, value))

    def replaced(self) -> list[Element]:
        return [
            sign("patched", f"{owner.__name__}.{name}")
            for owner, namespace, name, original in self.functions
            if namespace.get(name) is not original
        ]


def is_framework(module: str) -> bool:
    if module == "unittest.mock":
        return False
    return module.split(".")[0] in FRAMEWORK or module.startswith("ojudge_")


class FileAccess:
    """Sees which files are opened, and what the student's code does to the tests and the report."""

    def __init__(self, tests: list[str], report: str, *, hides_tests: bool) -> None:
        self.tests = tests
        self.guarded = {*files.suite_sources(), report}
        self.texts = {name: Path(name).read_bytes() for name in tests if hides_tests}
        self.are_tests_blank = False
        self.is_busy = False
        self.opened: set[str] = set()
        # These stay, since what was read or changed may serve any later test.
        self.signs: dict[str, Element] = {}
        sys.addaudithook(self.on_event)

    def before_test(self) -> None:
        # A source that pytest has cached could be read without opening it.
        linecache.clearcache()

    def take_opened(self) -> list[Element]:
        opened = [Element("opened", {"file": name}) for name in sorted(self.opened)]
        self.opened.clear()
        return opened

    def on_event(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event not in EVENTS or self.is_busy:
            return
        if event == "open":
            self.on_open(
                arguments[0], is_write=bool(arguments[2] & (os.O_WRONLY | os.O_RDWR))
            )
        elif event == "os.rename":
            self.on_open(arguments[1], is_write=True)
        elif event in SPAWN_EVENTS:
            self.before_reading()
        elif arguments[1] == "__code__" and is_framework(arguments[0].__module__ or ""):
            self.note_change(arguments[0].__qualname__)

    def on_open(self, path: Any, *, is_write: bool) -> None:
        if isinstance(path, int):
            return
        path = os.fsdecode(path)
        name = files.name_of(path if os.path.isabs(path) else os.path.abspath(path))
        if is_write and name in self.guarded and self.note_change(name):
            raise PermissionError(f"{name} belongs to the tests")
        if name in files.TEACHERS:
            self.opened.add(name)
        if name in self.tests:
            self.before_reading()

    def note_change(self, what: str) -> bool:
        if not is_student_calling():
            return False
        self.signs[what] = sign("patched", what)
        return True

    def before_reading(self) -> None:
        """In a run that hides the tests, they are blank whenever the student's code could look."""
        is_student = is_student_calling()
        if is_student:
            self.signs["read"] = sign("read")
        if is_student != self.are_tests_blank:
            self.are_tests_blank = is_student
            self.is_busy = True
            for name, text in self.texts.items():
                Path(files.ROOT, name).write_bytes(
                    b"\n" * text.count(b"\n") if is_student else text
                )
            self.is_busy = False


def is_student_calling() -> bool:
    """Whether the nearest caller that is no library is the student's. An import is nobody's call."""
    frame: FrameType | None = sys._getframe()
    while frame is not None:
        path = frame.f_code.co_filename
        if files.is_students(path):
            return True
        if files.is_teachers(path) or path.startswith("<frozen importlib"):
            return False
        frame = frame.f_back
    return False
