"""Imports a file of tests even if the submission lacks some names that the file imports.

Each such name gets a stand-in, and only the tests that use a stand-in fail.
"""

from __future__ import annotations

import ast
import builtins
import dis
import inspect
import sys
from contextlib import ExitStack
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any, Callable  # noqa: UP035

import ojudge_files as files
import ojudge_statements as statements
from ojudge_blame import missing_name, steps_to

MOST_STAND_INS = 200


class Lack(LookupError):
    """A test has used a stand-in."""

    def __init__(self, error: BaseException) -> None:
        super().__init__(str(error))
        self.error = error


class StandIn:
    """While a file loads, whatever is made from a stand-in is that stand-in. Any later use fails."""

    def __init__(self, name: str, error: BaseException, loader: Loader) -> None:
        # pytest puts `__name__` into the names of parametrised tests.
        self.__name__ = name
        self._error = error
        self._loader = loader

    def _use(self, *_arguments: object, **_keywords: object) -> Any:
        if self._loader.is_running_tests:
            self._loader.fail(self._error)
        return self

    __call__ = __getitem__ = __eq__ = __ne__ = __or__ = __ror__ = _use
    __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = __neg__ = _use
    __truediv__ = __rtruediv__ = __floordiv__ = __rfloordiv__ = _use
    __mod__ = __rmod__ = __pow__ = __rpow__ = __and__ = __rand__ = _use
    __lt__ = __le__ = __gt__ = __ge__ = _use
    __hash__ = object.__hash__

    def __bool__(self) -> bool:
        return self._use() is self

    def __iter__(self) -> Any:
        return iter([self._use()])

    def __getattr__(self, name: str) -> Any:
        # pytest and Python look for such names in every object that they meet.
        if name.startswith("_"):
            raise AttributeError(name)
        return self._use()

    def __instancecheck__(self, _value: object) -> bool:
        return bool(self)

    def __mro_entries__(self, _bases: object) -> tuple[type]:
        return (type(self.__name__, (), {"__new__": self._use}),)


class Loader:
    def __init__(self, *, allows_stand_ins: bool) -> None:
        self.allows_stand_ins = allows_stand_ins
        # By a file's name, the stand-ins that its import needed.
        self.stand_ins: dict[str, list[StandIn]] = {}
        # Both are for the file that is being imported.
        self.file = ""
        self.omissions: list[statements.Omission] = []
        self.is_running_tests = False
        # Why the last file could not be imported, or why the running test lacks a name.
        self.error: BaseException | None = None

    def take_error(self) -> BaseException | None:
        error = self.error
        self.error = None
        return error

    def fail(self, error: BaseException) -> None:
        """Notes the error too, since a test that expects any exception would catch it."""
        self.error = error
        raise Lack(error)

    def around(self, import_path: Callable[..., Any]) -> Callable[..., Any]:
        """Wraps the function by which pytest imports a file of tests or a conftest.py."""

        def load(path: Any, **options: Any) -> Any:
            self.file = files.name_of(str(path))
            with ExitStack() as removals:
                removals.callback(self.omissions.clear)
                errors: list[BaseException] = []
                while True:
                    try:
                        module = import_path(path, **options)
                    except (Exception, SystemExit) as error:  # noqa: BLE001
                        errors.append(error)
                        forget_module(str(path))
                        if len(errors) < MOST_STAND_INS and (
                            self.add_stand_in(error, removals)
                            or self.omit_statement(error, removals)
                        ):
                            continue
                    else:
                        # Tests that have none of the submission must not pass.
                        if not errors or has_imported_submission():
                            return module
                        forget_module(str(path))
                    self.error = errors[0]
                    # pytest would end at a SystemExit.
                    if isinstance(self.error, SystemExit):
                        raise ImportError(  # noqa: TRY004
                            "the import ended the program"
                        ) from self.error
                    raise self.error

        return load

    def add_stand_in(self, error: BaseException, removals: ExitStack) -> bool:
        """The stand-in is removed after the import, so that `hasattr` tells a test the truth."""
        missing = missing_name(error)
        if missing is None or not self.allows_stand_ins:
            return False
        stand_in = StandIn(missing.name, error, self)
        owner = builtins if isinstance(error, NameError) else missing.owner
        if owner is not None and not isinstance(owner, (ModuleType, type)):
            owner = type(owner)
        if isinstance(error, ModuleNotFoundError):
            modules: dict[str, Any] = sys.modules
            modules[missing.name] = stand_in
            removals.callback(modules.pop, missing.name, None)
        elif owner is not None and not hasattr(owner, missing.name):
            setattr(owner, missing.name, stand_in)
            removals.callback(delattr, owner, missing.name)
        else:
            return False
        self.stand_ins.setdefault(self.file, []).append(stand_in)
        return True

    def omit_statement(self, error: BaseException, removals: ExitStack) -> bool:
        """False unless the file's statement that has failed uses a stand-in, or imports a helper."""
        stand_ins = self.stand_ins.get(self.file)
        steps = steps_to(error)
        # The file's own frame, and those of its classes' bodies.
        outer_steps = [
            step
            for step in steps
            if files.name_of(step.path) == self.file
            and not step.frame.f_code.co_flags & inspect.CO_OPTIMIZED
        ]
        if not stand_ins or not outer_steps:
            return False
        step = outer_steps[-1]
        # With `--assert=plain`, pytest rewrites nothing.
        if any(omission.line == step.line for omission in self.omissions):
            return False
        statement = statements.statement_at(Path(step.path).read_bytes(), step.line)
        variables = {**step.frame.f_globals, **step.frame.f_locals}
        known = {**{each.__name__: each for each in stand_ins}, **variables}
        used = map(known.get, statements.used_names(statement))
        stand_in = next((value for value in used if type(value) is StandIn), None)
        has_helper_failed = steps[-1] != step and files.is_teachers(steps[-1].path)
        if isinstance(statement, statements.IMPORTS) and has_helper_failed:
            stand_in = stand_ins[-1]
        names = statements.affected_names(statement, variables)
        if stand_in is None or not names:
            return False
        builtin = f"@ojudge_stand_in_{len(self.omissions)}"
        setattr(builtins, builtin, stand_in)
        removals.callback(delattr, builtins, builtin)
        self.omissions.append(statements.Omission(step.line, names, builtin))
        return True

    def leave_out_statements(self, module: ast.Module, path: str) -> None:
        if files.name_of(path) == self.file:
            for omission in self.omissions:
                statements.leave_out(module, omission)

    def lack_in(self, file: str) -> BaseException | None:
        """The last name that the import of this file lacked."""
        return self.stand_ins[file][-1]._error if file in self.stand_ins else None

    def fail_if_lacking(self, item: Any) -> None:
        """Fails a test that names a stand-in, since not every use can be seen, as in `is None`."""
        if not self.stand_ins or not hasattr(item, "function"):
            return
        values = (
            list(item.callspec.params.values()) if hasattr(item, "callspec") else []
        )
        function = inspect.unwrap(item.function)
        if hasattr(function, "__code__"):
            values += map(function.__globals__.get, global_names(function.__code__))
        for value in values:
            if type(value) is StandIn:
                self.fail(value._error)


def global_names(code: CodeType) -> list[str]:
    steps = dis.get_instructions(code)
    names = [step.argval for step in steps if step.opname == "LOAD_GLOBAL"]
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            names += global_names(inner)
    return names


def module_files() -> dict[str, str | None]:
    modules = sys.modules.copy().items()
    return {
        name: vars(module).get("__file__")
        for name, module in modules
        if type(module) is ModuleType
    }


def has_imported_submission() -> bool:
    return any(map(files.is_students, module_files().values()))


def forget_module(path: str) -> None:
    for name, file in module_files().items():
        if file == path:
            del sys.modules[name]
