"""List the TensorFlow environments that work, or print a CI configuration for your project."""

import argparse
import json
import sys
from typing import List

from ..environment.cells import Cell, select
from ..errors import warn
from ..system.terminal import emit
from .output import say_table

_TOX = """\
[tox]
min_version = 4.71
skip_missing_interpreters = false
env_list =
{names}

[testenv]
# One wheel, built on the Python that runs tox. If the project is no package, use "skip".
package = wheel
wheel_build_env = .pkg
constrain_package_deps = true
# Newer releases of virtualenv seed a pip that cannot run there.
virtualenv_spec =
    py36,py37: virtualenv<20.22
deps =
    pytest
{deps}
# If the project itself requires "tensorflow", drop the "-cpu" above, or pip adds the newest.
commands_pre =
{checks}
commands = pytest {{posargs}}
"""

_GITHUB = """\
name: TensorFlow versions

on: [push, pull_request]

permissions:
  contents: read

jobs:
  test:
    name: ${{{{ matrix.name }}}}
    runs-on: ubuntu-latest
    # setup-python no longer has 3.6 or 3.7 for these runners; the official images do.
    container: python:${{{{ matrix.python }}}}
    strategy:
      fail-fast: false
      matrix:
        include:
{cells}
    steps:
      - uses: actions/checkout@v4
      - run: python -m pip install --upgrade pip
      - run: python -m pip install . pytest ${{{{ matrix.requirements }}}}
      # If the project itself requires "tensorflow", drop the "-cpu" above, or pip adds the newest.
      - run: {check}
      - run: python -m pytest
"""


def _check(version: str) -> str:
    """A command that fails if another TensorFlow has taken the cell's place."""
    return f"python -c \"import tensorflow as tf; assert tf.__version__ == '{version}'\""


def _tox(cells: List[Cell]) -> str:
    return _TOX.format(
        names="\n".join(f"    {cell.name}" for cell in cells),
        checks="\n".join(f"    {c.factor}: {_check(c.tensorflow)}" for c in cells),
        deps="\n".join(f"    {c.factor}: {each}" for c in cells for each in c.requirements),
    )


def _github(cells: List[Cell]) -> str:
    def entry(cell: Cell) -> str:
        requirements = " ".join(f"'{each}'" for each in cell.requirements)
        return (
            f"          - name: {cell.name}\n"
            f'            tensorflow: "{cell.tensorflow}"\n'
            f'            python: "{cell.python}"\n'
            f'            requirements: "{requirements}"'
        )

    return _GITHUB.format(
        cells="\n".join(map(entry, cells)), check=_check("${{ matrix.tensorflow }}")
    )


def _json(cells: List[Cell]) -> str:
    fields = ("name", "python", "tensorflow", "requirements")
    return json.dumps([{f: getattr(cell, f) for f in fields} for cell in cells], indent=2) + "\n"


def _requirements(cells: List[Cell]) -> str:
    if len(cells) > 1:
        warn(f"these are {len(cells)} environments, and pip installs one; choose it with --tf")
    blocks = (f"# Python {cell.python}\n" + "\n".join(cell.requirements) + "\n" for cell in cells)
    return "\n".join(blocks)


_FORMATS = {"tox": _tox, "github": _github, "json": _json, "requirements": _requirements}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--format", choices=list(_FORMATS), help="by default, a table to read")
    parser.add_argument("--tf", metavar="VERSIONS", help='such as 2.4, 1.15,2.22 or ">=1.15,<2.16"')


def run(args: argparse.Namespace) -> int:
    cells = select(args.tf)
    if args.format:
        emit(sys.stdout, _FORMATS[args.format](cells))
    else:
        rows = [(cell.name, cell.python, " ".join(cell.requirements)) for cell in cells]
        say_table([("cell", "Python", "requirements"), *rows], indent="")
    return 0
