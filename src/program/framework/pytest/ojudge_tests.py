"""What a test says of itself: its name, its files, and the marks of Gradescope's decorators."""

from __future__ import annotations

import inspect
from typing import Any

import ojudge_files as files
from ojudge_report import dotted

# By the report's attribute: the one that gradescope-utils sets on a function.
GRADESCOPE = {
    "weight": "__weight__",
    "visibility": "__visibility__",
    "hide-errors": "__hide_errors__",
    "score": "__score__",
}


def function_of(item: Any) -> Any:
    """None for a test that is no function, such as a doctest."""
    function = getattr(item, "function", None)
    return getattr(function, "__func__", function)


def code_of(item: Any) -> Any:
    return getattr(inspect.unwrap(function_of(item)), "__code__", None)


def source_name(item: Any) -> str:
    """The name after `def`. That of a test which is made at run time may hold arguments."""
    code = code_of(item)
    return str(code.co_name) if code else ""


def forget_score(item: Any) -> None:
    """`partial_credit` keeps the score on the function, which several tests may share."""
    getattr(function_of(item), "__dict__", {}).pop("__score__", None)


def attributes_of(item: Any) -> dict[str, str]:
    attributes = {"file": item.nodeid.partition("::")[0]}
    code = code_of(item)
    if code:
        attributes["source-name"] = ".".join([*dotted(item.nodeid)[:-1], code.co_name])
        attributes["defined-in"] = files.name_of(code.co_filename)
    for key, mark in GRADESCOPE.items():
        for owner in (getattr(item, "cls", None), function_of(item)):
            if getattr(owner, mark, None) is not None:
                attributes[key] = str(getattr(owner, mark))
    return attributes
