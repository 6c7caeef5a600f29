"""Makes one call of a `[function]` problem: `python3 call.py FILE`.

The call comes on standard input. Standard output gets the reply alone, so all that the student's
code prints goes to standard error. The reply is one of:

    [1, 2]                          the value; `<generator>` stands for what is not plain data
    raises KeyError(LookupError)    the exception, with the classes that it is also of
    lacks search                    the call uses a name that is not defined
    broken                          the problem's setup or the call's syntax is at fault
                                    nothing, if the file cannot be imported

The exit code is 0 only if the reply could serve as an answer. The student's code can forge any
reply, which earns no more than returning a value does: the answer is never here.

This runs once for each case, so it imports as little as it can.
"""

# Running the student's code, whatever it raises, is this script's job.
# ruff: noqa: S102, BLE001

import _ast
import os
import sys
from types import CodeType, ModuleType, TracebackType

CALL = "<input>"
DEEPEST = 500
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
    """The plain data that equals a NumPy integer, a dict's keys or the like, or else None."""
    from collections import abc

    if isinstance(value, bytearray):
        return bytes(value)
    if isinstance(value, abc.Mapping):
        return dict(value)
    if isinstance(value, abc.Set):
        return set(value)
    try:
        numbers = int(value), float(value)  # type: ignore[call-overload, arg-type]
        return next((number for number in numbers if number == value), None)
    except Exception:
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


def load(path: str, module: ModuleType) -> None:
    """Imports the file, and goes on after each statement that fails.

    Students leave their trial calls, `input()` and `sys.exit()` at the top level.
    """
    source = read(path)
    code = compile(source, path, "exec")
    while True:
        try:
            exec(code, vars(module))
            return
        except (ImportError, MemoryError):
            raise
        except BaseException as error:
            line = frames(error)[1].tb_lineno
            print(
                f"{path}, line {line}, was left out: on import it gave {type(error).__name__}",
                file=sys.__stderr__,
            )
        rest = statements_after(line, parse(source, path))
        flags = code.co_flags & LAZY_ANNOTATIONS
        code = compile(_ast.Module(rest, []), path, "exec", flags)


def statements_after(line: int, statements: "list[_ast.stmt]") -> "list[_ast.stmt]":
    # A decorator's line lies before that of its own definition.
    ends = [statement.end_lineno or 0 for statement in statements]
    failed_end = min(end for end in ends if end >= line)
    return [statement for statement in statements if statement.lineno > failed_end]


def add_imported_names(module: ModuleType, folder: str) -> None:
    """The function may be in another of the student's files, which the first one only imports."""
    for other in list(sys.modules.values()):
        names = vars(other) if isinstance(other, ModuleType) else {}
        if is_students(str(names.get("__file__")), folder):
            for name, value in list(names.items()):
                vars(module).setdefault(name, value)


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


def show(error: BaseException, folder: str) -> None:
    """Prints the traceback: the student's own lines, or else the last one."""
    entries = frames(error)
    shown = [entry for entry in entries if is_students(file_of(entry), folder)]
    if not shown:
        shown = [entry for entry in entries[-1:] if file_of(entry) != __file__]
    traceback = None
    for entry in reversed(shown):
        traceback = TracebackType(
            traceback, entry.tb_frame, entry.tb_lasti, entry.tb_lineno
        )
    flush_prints()
    sys.__excepthook__(type(error), error.with_traceback(traceback), traceback)


def flush_prints() -> None:
    if sys.__stdout__ is not None and not sys.__stdout__.closed:
        sys.__stdout__.flush()


def is_deliberate(error: BaseException, folder: str) -> bool:
    """Whether a `raise` in the program's own files made the exception."""
    from opcode import opmap

    last = frames(error)[-1]
    is_raise = last.tb_frame.f_code.co_code[last.tb_lasti] == opmap["RAISE_VARARGS"]
    is_assert = isinstance(error, AssertionError)
    return is_raise and not is_assert and is_students(file_of(last), folder)


def reply_to_exception(error: BaseException) -> str:
    is_in_call = file_of(frames(error)[-1]) == CALL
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
    try:
        statements, expression = compile_call(source)
        setup = read(os.path.join(os.path.dirname(__file__), "setup"))
        exec(compile(setup, "<setup>", "exec"), vars(module))
    except Exception as error:
        show(error, folder)
        return "broken", False

    try:
        load(path, module)
    except (ImportError, MemoryError) as error:
        show(error, folder)
        return "", False
    add_imported_names(module, folder)
    flush_prints()
    os.dup2(2, 1)

    try:
        exec(statements, vars(module))
        value = eval(expression, vars(module))
    except BaseException as error:
        reply = reply_to_exception(error), is_deliberate(error, folder)
        show(error, folder)
        return reply

    sys.setrecursionlimit(10 * DEEPEST)
    if hasattr(sys, "set_int_max_str_digits"):
        sys.set_int_max_str_digits(0)
    writer = LiteralWriter()
    return writer.text(value), writer.is_plain


def main() -> int:
    del sys.argv[0]
    with open(os.dup(1), "w", encoding="utf-8") as replies:
        # What the file prints while it is imported is dropped.
        with open(os.devnull, "wb") as nowhere:
            os.dup2(nowhere.fileno(), 1)
        reply, is_answer = call(sys.argv[0])
        print(reply, file=replies, end="\n" if reply else "")
    return 0 if is_answer else 1


if __name__ == "__main__":
    sys.exit(main())
