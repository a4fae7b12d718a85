"""Configurations that test a user's project on several TensorFlow versions."""

import json
import pathlib
import string
from typing import List

from ...environment.cells import Cell
from ...errors import warn


def _fill(template_name: str, **values: str) -> str:
    text = (pathlib.Path(__file__).with_name("templates") / template_name).read_text("utf-8")
    return string.Template(text).safe_substitute(values)  # This leaves GitHub's ${{ }} alone.


def _version_check(version: str) -> str:
    """Return a command that fails if another TensorFlow has taken the cell's place."""
    return f"python -c \"import tensorflow as tf; assert tf.__version__ == '{version}'\""


def _tox(cells: List[Cell]) -> str:
    return _fill(
        "tox.ini",
        names="\n".join(f"    {cell.name}" for cell in cells),
        checks="\n".join(f"    {c.factor}: {_version_check(c.tensorflow)}" for c in cells),
        deps="\n".join(f"    {c.factor}: {pin}" for c in cells for pin in c.requirements),
    )


def _github(cells: List[Cell]) -> str:
    def entry(cell: Cell) -> str:
        requirements = " ".join(f"'{pin}'" for pin in cell.requirements)
        return (
            f"          - name: {cell.name}\n"
            f'            tensorflow: "{cell.tensorflow}"\n'
            f'            python: "{cell.python}"\n'
            f'            requirements: "{requirements}"'
        )

    check = _version_check("${{ matrix.tensorflow }}")
    return _fill("github.yml", cells="\n".join(map(entry, cells)), check=check)


def _json(cells: List[Cell]) -> str:
    fields = ("name", "python", "tensorflow", "requirements")
    return json.dumps([{f: getattr(cell, f) for f in fields} for cell in cells], indent=2) + "\n"


def _requirements(cells: List[Cell]) -> str:
    if len(cells) > 1:
        warn(f"these are {len(cells)} environments, and pip installs one; choose it with --tf")
    blocks = (f"# Python {cell.python}\n" + "\n".join(cell.requirements) + "\n" for cell in cells)
    return "\n".join(blocks)


FORMATS = {"tox": _tox, "github": _github, "json": _json, "requirements": _requirements}
