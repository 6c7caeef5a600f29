"""Leaves out the statements of a file of tests that fail on a stand-in, as `range(LIMIT)` does.

Whatever such a statement would have defined or filled is then a stand-in too, so a test that needs
it fails, and does not pass on an empty table.
"""

from __future__ import annotations

import ast
from collections.abc import Iterator
from typing import Any, NamedTuple

IMPORTS = (ast.Import, ast.ImportFrom)


class Omission(NamedTuple):
    line: int
    # What the statement would have defined or filled.
    names: set[str]
    # The name of the builtin that holds their stand-in.
    stand_in: str


def place_of(body: list[ast.stmt], line: int) -> tuple[list[ast.stmt], int]:
    """The body of the module or the class that has the statement at this line, and its index there."""
    index = next(
        index for index, node in enumerate(body) if line <= (node.end_lineno or 0)
    )
    node = body[index]
    if isinstance(node, ast.ClassDef) and line > node.lineno:
        return place_of(node.body, line)
    return body, index


def statement_at(source: bytes, line: int) -> ast.stmt:
    body, index = place_of(ast.parse(source).body, line)
    return body[index]


def leave_out(module: ast.Module, omission: Omission) -> None:
    body, index = place_of(module.body, omission.line)
    targets: list[ast.expr] = [ast.Name(name, ast.Store()) for name in omission.names]
    assignment = ast.Assign(targets, ast.Name(omission.stand_in, ast.Load()))
    body[index] = ast.fix_missing_locations(ast.copy_location(assignment, body[index]))


def used_names(statement: ast.stmt) -> Iterator[str]:
    for node in ast.walk(statement):
        if isinstance(node, ast.Name):
            yield node.id
        elif isinstance(node, ast.Attribute):
            yield node.attr


def affected_names(statement: ast.stmt, variables: dict[str, Any]) -> set[str]:
    """Empty if the statement does not show what it changes, as a mere call does not."""
    if isinstance(statement, (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)):
        return {statement.name}
    if isinstance(statement, IMPORTS):
        imported = {alias.asname or alias.name for alias in statement.names}
        return {name.partition(".")[0] for name in imported}
    if isinstance(statement, ast.Assign):
        return {name.id for target in statement.targets for name in names_in(target)}
    if isinstance(statement, (ast.AnnAssign, ast.AugAssign)):
        return {name.id for name in names_in(statement.target)}
    names = names_in(statement)
    assigned = {name.id for name in names if isinstance(name.ctx, ast.Store)}
    filled = {
        name.id for name in names if type(variables.get(name.id)) in (list, dict, set)
    }
    return filled | assigned if filled else set()


def names_in(tree: ast.AST) -> list[ast.Name]:
    return [node for node in ast.walk(tree) if isinstance(node, ast.Name)]
