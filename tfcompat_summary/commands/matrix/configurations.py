"""Configurations that test a user's project on several TensorFlow versions."""

import json
import os
import re
import shlex
import string
import textwrap
from pathlib import Path
from typing import List, NamedTuple, Sequence

from ...environment.cells import Cell
from ...errors import warn
from . import origin


class Job(NamedTuple):
    """What `matrix --run` does in each cell."""

    packages: Sequence[str]
    requirement_files: Sequence[str]
    installs_project: bool
    command: Sequence[str]

    def arguments(self) -> str:
        """Return it as a shell would take it after `matrix --run`."""
        words = []
        for package in self.packages:
            words += ["--with", _within_project(package)]
        for path in self.requirement_files:
            words += ["-r", _within_project(path)]
        words += [] if self.installs_project else ["--no-project"]
        return " ".join(map(shlex.quote, [*words, "--", *self.command]))


def _within_project(path: str) -> str:
    """A checkout in CI has another place, and nothing around it."""
    if not (os.path.isabs(path) or path.startswith(os.pardir)):
        return path
    relative = Path(os.path.relpath(path)).as_posix()
    if relative.startswith(os.pardir):
        warn(f"{path} is outside this folder, so CI may not have it")
        return path
    return f"./{relative}"


def _fill(template_name: str, **values: str) -> str:
    text = (Path(__file__).with_name("templates") / template_name).read_text("utf-8")
    return string.Template(text).safe_substitute(values)  # This leaves GitHub's ${{ }} alone.


def _tox(cells: List[Cell], job: Job) -> str:
    arguments = job.arguments()
    if "\n" in arguments:
        raise ValueError("tox cannot hold a command of several lines; put it into a script")
    return _fill(
        "tox.ini",
        names="\n".join(f"    {cell.factor}" for cell in cells),
        releases="\n".join(f"    {cell.factor}: TENSORFLOW = {cell.release}" for cell in cells),
        package=_escaped_for_tox(origin.requirement()),
        arguments=_escaped_for_tox(arguments),
    )


def _escaped_for_tox(text: str) -> str:
    return re.sub(r"[{}#]|\[(?=\])|(?<=\[)\]", r"\\\g<0>", text)


def _github(cells: List[Cell], job: Job) -> str:
    return _fill(
        "github.yml",
        releases=json.dumps([cell.release for cell in cells]),
        package=shlex.quote(origin.requirement()),
        arguments=textwrap.indent(job.arguments(), " " * 10).lstrip(),
    )


def _json(cells: List[Cell]) -> str:
    fields = ("name", "python", "tensorflow", "requirements")
    return json.dumps([{f: getattr(cell, f) for f in fields} for cell in cells], indent=2) + "\n"


def _requirements(cells: List[Cell]) -> str:
    if len(cells) > 1:
        warn(f"these are {len(cells)} environments, and pip installs one; choose it with --tf")
    blocks = (f"# Python {cell.python}\n" + "\n".join(cell.requirements) + "\n" for cell in cells)
    return "\n".join(blocks)


JOB_FORMATS = {"tox": _tox, "github": _github}
CELL_FORMATS = {"json": _json, "requirements": _requirements}
