"""Makes one call of a `[function]` problem: `python3 call.py FILE`.

The call comes on standard input. Standard output gets the reply alone, so all that the student's
code prints goes to standard error. The reply is one of:

    [1, 2]                          the value; `<generator>` stands for what is not plain data
    raises KeyError(LookupError)    the exception, with the classes that it is also of
    lacks search                    the call uses a name that is not defined
    broken                          the problem's setup or the call's syntax is at fault
                                    nothing, if the file cannot be imported

What the driver itself has to say, such as a traceback, ends standard error, after `OWN_WORDS`.

The exit code is 0 only if the reply could serve as an answer. The student's code can forge any
reply, which earns no more than returning a value does: the answer is never here.

This runs once for each case, so it imports as little as it can.
"""

# Running the student's code, whatever it raises, is this script's job.
# ruff: noqa: S102, BLE001

import _ast
import builtins
import os
import sys
from _frozen_importlib_external import PathFinder
from types import BuiltinFunctionType, CodeType, FrameType, ModuleType, TracebackType

CALL = "<input>"
OWN_WORDS = "[ojudge]\n"
DEEPEST = 500
# A statement that reads the empty standard input so often will go on for ever.
MOST_READS = 20
# The driver's frames, which do not count towards the student's limit on recursion.
OWN_FRAMES = 4
SCALARS = {type(None), bool, int, float, complex, str, bytes}
# The flag of `from __future__ import annotations`.
LAZY_ANNOTATIONS = 0x1000000


class LiteralWriter:
    """Writes a value as a literal. A subclass, such as a namedtuple, is written as its base."""

    def __init__(self) -> None:
        self.is_plain = True
        self.enclosing: set[int] = set()

    def text(self, value: object) -> str:
        if type(value) in SCALARS:
            return repr(value)
        for scalar in (int, float, complex, str, bytes):
            if isinstance(value, scalar):
                return scalar.__repr__(value)
        if id(value) in self.enclosing:
            return self.not_plain("itself")
        if len(self.enclosing) == DEEPEST:
            return self.not_plain("nested too deeply")
        self.enclosing.add(id(value))
        text = self.container(value)
        self.enclosing.remove(id(value))
        return text

    def container(self, value: object) -> str:
        # This spares a long list the student's time and memory.
        if type(value) is list and SCALARS.issuperset(map(type, value)):
            return repr(value)
        if isinstance(value, list):
            return "[" + ", ".join(self.texts(value)) + "]"
        if isinstance(value, tuple):
            items = self.texts(list(value))
            return "(" + ", ".join(items) + (",)" if len(items) == 1 else ")")
        if isinstance(value, (set, frozenset)):
            # A set's own order changes from run to run.
            items = sorted(self.texts(list(value)))
            return "{" + ", ".join(items) + "}" if items else "set()"
        if isinstance(value, dict):
            entries = zip(self.texts(list(value)), self.texts(list(value.values())))
            return "{" + ", ".join(map(": ".join, entries)) + "}"
        plain = plain_equal(value)
        if plain is None:
            return self.not_plain(type(value).__name__.replace(">", "") + " object")
        return self.text(plain)

    def texts(self, items: "list[object]") -> "list[str]":
        return [self.text(item) for item in items]

    def not_plain(self, description: str) -> str:
        self.is_plain = False
        return "<" + description + ">"


def plain_equal(value: object) -> object:
    """The plain data for a NumPy integer, a `Fraction`, a dict's keys or the like, or else None."""
    from collections import abc

    if isinstance(value, bytearray):
        return bytes(value)
    if isinstance(value, abc.Mapping):
        return dict(value)
    if isinstance(value, abc.Set):
        return set(value)
    is_rounded = type(value).__module__ in ("fractions", "decimal")
    for kind in (int, float):
        try:
            number = kind(value)  # type: ignore[call-overload, arg-type]
            if number == value or (kind is float and is_rounded):
                return number
        except Exception:  # noqa: S112
            continue
    return None


def parse(source: bytes, name: str) -> "list[_ast.stmt]":
    tree = compile(source, name, "exec", _ast.PyCF_ONLY_AST)
    assert isinstance(tree, _ast.Module)
    return tree.body


def compile_call(source: bytes) -> "tuple[CodeType, CodeType]":
    """The statements before the last expression, and that expression."""
    statements = parse(source.strip(), CALL)
    last = statements.pop() if statements else None
    if not isinstance(last, _ast.Expr):
        raise TypeError("the input must end with an expression, such as a call")
    before = compile(_ast.Module(statements, []), CALL, "exec")
    return before, compile(_ast.Expression(last.value), CALL, "eval")


def read(path: str) -> bytes:
    with open(path, "rb") as file:
        return file.read()


def read_beside(name: str) -> bytes:
    return read(os.path.join(os.path.dirname(__file__), name))


class EndlessReading(BaseException):
    """Ends a loop that asks until it gets a valid input."""


class EmptyInput:
    """Stands for standard input while one statement at the top level runs."""

    def __init__(self) -> None:
        self.reads = 0

    def readline(self, _size: int = -1) -> str:
        self.reads += 1
        if self.reads < MOST_READS:
            return ""
        # A bare `except` catches anything, so a tracer raises again from within the handler.
        frame: FrameType | None = sys._getframe(1)
        while frame is not None and frame.f_code.co_filename != __file__:
            frame.f_trace = self.interrupt
            frame = frame.f_back
        sys.settrace(lambda *_: None)
        raise EndlessReading

    def interrupt(self, _frame: FrameType, event: str, _argument: object) -> None:
        if event == "line":
            raise EndlessReading


class Importer:
    """Imports the program's files, and goes on after each statement that fails.

    Students leave their trial calls, `input()` and `sys.exit()` at the top level.
    """

    def __init__(self, folder: str, is_forgiving: bool) -> None:
        self.folder = folder
        self.is_forgiving = is_forgiving
        self.modules: list[ModuleType] = []
        self.notes: list[str] = []

    def find_spec(self, name, path=None, target=None):  # type: ignore[no-untyped-def]
        """As a finder in `sys.meta_path`, it takes over the program's own modules."""
        spec = PathFinder.find_spec(name, path, target)
        origin = spec and spec.origin or ""
        if origin.endswith(".py") and is_students(origin, self.folder):
            spec.loader.exec_module = self.load  # type: ignore[union-attr, method-assign]
        return spec

    def load(self, module: ModuleType) -> None:
        self.modules.append(module)
        path = str(module.__file__)
        flags = 0
        for statement in parse(read(path), path):
            code = compile(_ast.Module([statement], []), path, "exec", flags)
            flags = code.co_flags & LAZY_ANNOTATIONS
            vars(sys.__stdin__)["readline"] = EmptyInput().readline
            try:
                exec(code, vars(module))
            except BaseException as error:
                if not self.forgives(statement, error):
                    raise
                self.notes.append(
                    f"{path}, line {statement.lineno}, was left out: "
                    f"on import it gave {type(error).__name__}\n"
                )
            finally:
                sys.settrace(None)
                vars(sys.__stdin__).pop("readline", None)

    def forgives(self, statement: _ast.stmt, error: BaseException) -> bool:
        is_import = isinstance(statement, (_ast.Import, _ast.ImportFrom))
        if is_import and isinstance(error, ImportError):
            return False
        return self.is_forgiving and not isinstance(error, MemoryError)


class Names(dict):  # type: ignore[type-arg]
    """The globals of the setup and the input, which the student's code does not see.

    Any other name is looked up in the student's modules at its use, since a call may change it.
    """

    def __init__(self) -> None:
        super().__init__(__name__="submission")
        self.modules: list[ModuleType] = []
        # No builtin stands in for one of these.
        self.required: list[str] = []

    def __missing__(self, name: str) -> object:
        value = self.find(name)
        # A loop in the input must not cost the student's time.
        if callable(value):
            self[name] = value
        return value

    def find(self, name: str) -> object:
        for names in map(vars, self.modules):
            if name in self.required and self.is_borrowed(name, names.get(name)):
                continue
            # A variable such as `list` does not hide the builtin.
            if name in names and (callable(names[name]) or name not in vars(builtins)):
                return names[name]
        if name in self.required:
            raise NameError(f"name '{name}' is not defined")
        return vars(builtins)[name]

    def is_borrowed(self, name: str, value: object) -> bool:
        """Whether it is a library's function of that name, as after `from math import *`."""
        if sys.modules.get(str(getattr(value, "__module__", ""))) in self.modules:
            return False
        # Some functions, such as NumPy's, do not name their module.
        return any(
            getattr(module, "__dict__", {}).get(name) is value
            for module in list(sys.modules.values())
            if module not in self.modules
        )

    def yield_to_functions_of(self, module: ModuleType) -> None:
        for name, value in vars(module).items():
            if callable(value):
                self.pop(name, None)


def is_students(path: str, folder: str) -> bool:
    return path.startswith(folder + "/") and path != __file__


def frames(error: BaseException) -> "list[TracebackType]":
    entries = []
    entry = error.__traceback__
    while entry is not None:
        entries.append(entry)
        entry = entry.tb_next
    return entries


def file_of(entry: TracebackType) -> str:
    return entry.tb_frame.f_code.co_filename


def show(notes: "list[str]", error: "BaseException | None", folder: str) -> None:
    """Prints the notes, and of the traceback the student's own lines, or else the last one."""
    flush_prints()
    if notes or error is not None:
        os.write(2, os.fsencode(OWN_WORDS + "".join(notes)))
    if error is None:
        return
    entries = frames(error)
    shown = [entry for entry in entries if is_students(file_of(entry), folder)]
    if not shown:
        shown = [entry for entry in entries[-1:] if file_of(entry) != __file__]
    traceback = None
    for entry in reversed(shown):
        traceback = TracebackType(
            traceback, entry.tb_frame, entry.tb_lasti, entry.tb_lineno
        )
    sys.__excepthook__(type(error), error.with_traceback(traceback), traceback)


def flush_prints() -> None:
    for stream in (sys.stdout, sys.stderr, sys.__stdout__, sys.__stderr__):
        try:
            stream.flush()  # type: ignore[union-attr]
        except Exception:  # noqa: S112
            # The student's code may have closed or replaced it.
            continue


def print_to(descriptor: int) -> None:
    flush_prints()
    os.dup2(descriptor, 1)
    os.dup2(descriptor, 2)


def is_deliberate(error: BaseException, folder: str) -> bool:
    """Whether a `raise` in the program's own files made the exception."""
    from opcode import opmap

    last = frames(error)[-1]
    is_raise = last.tb_frame.f_code.co_code[last.tb_lasti] == opmap["RAISE_VARARGS"]
    is_assert = isinstance(error, AssertionError)
    return is_raise and not is_assert and is_students(file_of(last), folder)


def reply_to_exception(error: BaseException) -> str:
    is_in_call = file_of(frames(error)[-1]) in (CALL, __file__)
    if type(error) is NameError and is_in_call and "'" in str(error):
        return "lacks " + str(error).split("'")[1]
    name, *bases = (base.__name__ for base in type(error).__mro__[:-1])
    if isinstance(error, Exception):
        bases = [base for base in bases if base not in ("Exception", "BaseException")]
    return f"raises {name}({', '.join(bases)})" if bases else f"raises {name}"


def call(path: str) -> "tuple[str, bool]":
    """The reply, and whether it could serve as an answer."""
    folder = os.path.dirname(os.path.dirname(__file__))
    module = sys.modules["submission"] = ModuleType("submission")
    module.__file__ = path
    sys.path[0] = os.path.dirname(path)
    sys.setrecursionlimit(sys.getrecursionlimit() + OWN_FRAMES)
    source = sys.stdin.buffer.read()
    # ojudge tests the interpreter by a run without any input.
    if not source:
        return "None", True
    author, *required = read_beside("terms").decode().split()

    # What is printed before the call is dropped.
    stderr = os.dup(2)
    print_to(os.open(os.devnull, os.O_WRONLY))
    names = Names()
    try:
        statements, expression = compile_call(source)
        exec(compile(read_beside("setup"), "<setup>", "exec"), names)
    except Exception as error:
        print_to(stderr)
        show([], error, folder)
        return "broken", False

    # An input such as `pow(2, 3)` would otherwise use nothing of the student's.
    used = statements.co_names + expression.co_names
    if len(used) == 1:
        given = names.get(used[0], vars(builtins).get(used[0]))
        if isinstance(given, BuiltinFunctionType):
            required += used
    for name in required:
        names.pop(name, None)
    vars(module).update(names)

    importer = Importer(folder, is_forgiving=author != "reference")
    sys.meta_path.insert(sys.meta_path.index(PathFinder), importer)
    names.modules = importer.modules
    names.required = required
    try:
        importer.load(module)
    except BaseException as error:
        print_to(stderr)
        show(importer.notes, error, folder)
        return "", False
    names.yield_to_functions_of(module)
    print_to(stderr)

    try:
        exec(statements, names)
        value = eval(expression, names)
    except BaseException as error:
        reply = reply_to_exception(error), is_deliberate(error, folder)
        show(importer.notes, error, folder)
        return reply
    show(importer.notes, None, folder)

    sys.setrecursionlimit(10 * DEEPEST)
    if hasattr(sys, "set_int_max_str_digits"):
        sys.set_int_max_str_digits(0)
    writer = LiteralWriter()
    return writer.text(value), writer.is_plain


def main() -> int:
    del sys.argv[0]
    with open(os.dup(1), "w", encoding="utf-8") as replies:
        reply, is_answer = call(sys.argv[0])
        print(reply, file=replies, end="\n" if reply else "")
    return 0 if is_answer else 1


if __name__ == "__main__":
    sys.exit(main())
