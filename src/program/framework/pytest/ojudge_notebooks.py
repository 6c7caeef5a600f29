"""Imports a student's notebook as Jupyter runs it: a trial that fails does not undo the rest."""

from __future__ import annotations

import ast
import sys
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType
from typing import Any

import ojudge_files as files
from ojudge_statements import IMPORTS

# program/notebook/cells.rs writes this before each cell.
HEADING = "\n# %% cell "
# The flag of `from __future__ import annotations`.
LAZY_ANNOTATIONS = 0x1000000


class NotebookLoader(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        flags = 0
        for statement in ast.parse(self.get_data(self.path), self.path).body:
            alone = ast.Module([statement], [])
            code = compile(alone, self.path, "exec", flags, dont_inherit=True)
            flags = code.co_flags & LAZY_ANNOTATIONS
            try:
                exec(code, vars(module))  # noqa: S102
            except (Exception, SystemExit) as error:
                # The teacher must hear of a library that is not installed.
                if isinstance(statement, IMPORTS) and isinstance(error, ImportError):
                    raise


class NotebookFinder:
    def find_spec(
        self, name: str, path: Any = None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path, target)
        if spec is None or spec.origin is None or not files.is_students(spec.origin):
            return None
        if HEADING not in "\n" + files.text_of(spec.origin):
            return None
        spec.loader = NotebookLoader(name, spec.origin)
        return spec


def forgive_failing_statements() -> None:
    sys.meta_path.insert(sys.meta_path.index(PathFinder), NotebookFinder())
