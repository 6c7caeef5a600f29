"""Finds the teacher's settings for pytest, and the plugins and test files that they ask for."""

from __future__ import annotations

import configparser
import importlib
import importlib.metadata
import os
import re
import shlex
import sys
from pathlib import Path
from typing import Any

import ojudge_files as files
import pytest  # type: ignore[import-not-found, unused-ignore]

# In pytest's order. The first four count even if they are empty.
OWN_FILES = ("pytest.toml", ".pytest.toml", "pytest.ini", ".pytest.ini")
SHARED_FILES = ("pyproject.toml", "tox.ini", "setup.cfg")
NO_SETTINGS = ".ojudge/pytest.ini"


class Settings:
    """pytest's own search would take a student's file, or one above the working folder."""

    def __init__(self, tests: list[str]) -> None:
        self.path = NO_SETTINGS
        self.values: dict[str, Any] = {}
        # Whether the values are in the TOML tables that only pytest 9 reads.
        self.needs_pytest_9 = False
        folder = Path(
            os.path.commonpath([os.path.dirname(test) for test in tests] or [""])
        )
        for place in (folder, *folder.parents):
            for name in OWN_FILES + SHARED_FILES:
                path = str(place / name)
                if files.is_teachers(path) and self.read(path):
                    self.path = path
                    return

    def read(self, path: str) -> bool:
        """False if the file is another tool's alone."""
        name = os.path.basename(path)
        if name.endswith(".toml"):
            library = "tomllib" if sys.version_info >= (3, 11) else "tomli"
            document = importlib.import_module(library).loads(files.text_of(path))
            if name == "pyproject.toml":
                document = document.get("tool", {})
            table = document.get("pytest", {})
            self.values = table.get("ini_options", table)
            self.needs_pytest_9 = bool(table) and "ini_options" not in table
            return name in OWN_FILES or "pytest" in document
        parser = configparser.RawConfigParser(strict=False)
        parser.read_string(files.text_of(path), path)
        section = "tool:pytest" if name == "setup.cfg" else "pytest"
        if parser.has_section(section):
            self.values = dict(parser[section])
        return name in OWN_FILES or parser.has_section(section)

    def words(self, key: str) -> list[str]:
        value = self.values.get(key, [])
        return shlex.split(value) if isinstance(value, str) else list(value)

    def options(self) -> list[str]:
        options = ["-c", self.path]
        if self.needs_pytest_9 and pytest.version_tuple < (9,):
            for key, value in self.values.items():
                options += ["-o", f"{key}={as_ini(key, value)}"]
        for plugin in installed_plugins():
            if self.asks_for(plugin):
                options += ["-p", plugin.name]
        return options

    def test_files(self, usual: list[str]) -> list[str]:
        patterns = self.words("python_files")
        if not patterns:
            return usual
        return [
            name
            for name in files.suite_sources()
            if any(Path(name).match(pattern) for pattern in patterns)
            and Path(name).name not in ("conftest.py", "__init__.py")
        ]

    def asks_for(self, plugin: Plugin) -> bool:
        """Whether the settings require the plugin, or a test imports it or has its mark."""
        required = [
            re.split("[<>=!~]", word)[0] for word in self.words("required_plugins")
        ]
        if plugin.project in map(project_name, required):
            return True
        package = re.escape(plugin.package)
        mark = re.escape(re.sub("^pytest_", "", plugin.package))
        use = re.compile(
            rf"^\s*(?:import|from)\s+{package}\b|\bmark\.{mark}\b", re.MULTILINE
        )
        return any(use.search(files.text_of(name)) for name in files.suite_sources())


def as_ini(key: str, value: object) -> str:
    if not isinstance(value, list):
        return str(value)
    return shlex.join(value) if key == "addopts" else "\n".join(value)


class Plugin:
    def __init__(self, project: str, entry: importlib.metadata.EntryPoint) -> None:
        self.name = entry.name
        self.package = re.split("[.:]", entry.value)[0]
        self.project = project_name(project)


def project_name(text: str) -> str:
    return text.lower().replace("_", "-")


def installed_plugins() -> list[Plugin]:
    return [
        Plugin(project.metadata["Name"], entry)
        for project in importlib.metadata.distributions()
        for entry in project.entry_points
        if entry.group == "pytest11"
    ]


def advice_on_plugins() -> str:
    """For a teacher whose tests fail on the reference. Empty if no plugin is installed."""
    names = sorted({plugin.name for plugin in installed_plugins()})
    if not names:
        return ""
    return (
        f"\nIf the tests need one of pytest's plugins ({', '.join(names)}), "
        'ask for it with flags = "-p NAME".'
    )
