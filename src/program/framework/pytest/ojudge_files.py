"""Tells whose each file in the working folder is. program/build/suite.rs writes the list."""

from __future__ import annotations

import os
import sys
from functools import lru_cache
from pathlib import Path

ROOT = os.getcwd()


def listed(*owners: str) -> list[str]:
    lines = Path(".ojudge/files").read_text("utf-8").split("\n")
    rows = (line.partition("\t") for line in lines)
    return [name for owner, _, name in rows if owner in owners]


SUITE = listed("suite")
TEACHERS = frozenset(listed("suite", "supplied"))
STUDENTS = frozenset(listed("expected", "own"))


@lru_cache(maxsize=None)  # noqa: UP033
def name_of(path: str) -> str:
    """The name of a file from the working folder on, even if a test has left that folder."""
    return os.path.relpath(os.path.join(ROOT, path), ROOT)


def is_students(path: str | None) -> bool:
    return path is not None and name_of(path) in STUDENTS


def is_teachers(path: str | None) -> bool:
    return path is not None and name_of(path) in TEACHERS


def suite_sources() -> list[str]:
    return [name for name in SUITE if name.endswith(".py")]


def text_of(name: str) -> str:
    return Path(ROOT, name).read_text("utf-8", errors="replace")


def add_to_import_path() -> None:
    sys.path[:0] = [ROOT, os.path.join(ROOT, "src")]
    # pdb has imported these early. By hand, a student's file of that name is found first.
    for name in ("cmd", "code"):
        if f"{name}.py" in STUDENTS:
            sys.modules.pop(name, None)
