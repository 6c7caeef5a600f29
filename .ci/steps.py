"""Stands in for GitHub's runner, so that an action's or a workflow's shell steps can be checked.

steps.py run FILE [NAME=VALUE]...   runs them in order; NAME is a context, as in inputs.args
steps.py wrap ACTION                prints a composite action as a workflow, which actionlint can read
"""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML


def run(document: dict[str, Any], given: dict[str, str]) -> int:
    inputs = document.get("inputs", {})
    context = {f"inputs.{name}": it["default"] for name, it in inputs.items()} | given

    def fill(text: str) -> str:
        return re.sub(r"\$\{\{ (\S+) \}\}", lambda found: context[found[1]], text)

    jobs = document["jobs"].values() if "jobs" in document else [document["runs"]]
    path = os.environ["PATH"]
    for step in (step for job in jobs for step in job["steps"] if "run" in step):
        with tempfile.TemporaryDirectory() as scratch:
            outputs, folders = Path(scratch, "outputs"), Path(scratch, "folders")
            outputs.touch()
            folders.touch()
            env = {name: fill(value) for name, value in step.get("env", {}).items()}
            env |= {"GITHUB_OUTPUT": str(outputs), "GITHUB_PATH": str(folders)}
            code = subprocess.call(
                ["bash", "-eo", "pipefail", "-c", fill(step["run"])],
                cwd=fill(step.get("working-directory", ".")),
                env=os.environ | env | {"PATH": path},
            )
            if code != 0:
                return code
            for line in outputs.read_text().splitlines():
                name, value = line.split("=", 1)
                context[f"steps.{step['id']}.outputs.{name}"] = value
            path = ":".join([*folders.read_text().splitlines(), path])
    return 0


def wrap(action: dict[str, Any]) -> dict[str, Any]:
    inputs = {name: {"type": "string"} for name in action["inputs"]}
    job = {"runs-on": "ubuntu-latest", "steps": action["runs"]["steps"]}
    return {"on": {"workflow_call": {"inputs": inputs}}, "jobs": {"action": job}}


def main() -> int:
    command, file, *pairs = sys.argv[1:]
    yaml = YAML()
    document = yaml.load(Path(file))
    if command == "wrap":
        yaml.dump(wrap(document), sys.stdout)
        return 0
    return run(document, dict(pair.split("=", 1) for pair in pairs))


if __name__ == "__main__":
    sys.exit(main())
