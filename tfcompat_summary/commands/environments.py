"""List or remove the environments that `run --tf` and `matrix --run` have made.

Example: tfcompat-summary environments --remove 1.15
"""

import argparse
import os
from typing import List

from ..environment.cells import CELLS, Cell, select
from ..system import cache
from ..venvs import store
from .common.output import report, say, say_table


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--remove", metavar="VERSIONS", help='such as 1.15, 1.15,2.22, "<2" or all; see matrix --tf'
    )


def run(args: argparse.Namespace) -> int:
    if args.remove is None:
        _list()
    elif not args.remove.strip(" ,"):  # An unset shell variable must not mean all.
        raise ValueError("--remove needs versions, or all")
    else:
        _remove(select(None if args.remove == "all" else args.remove))
    return 0


def _list() -> None:
    rows = []
    for cell in CELLS:
        for number, environment in enumerate(store.environments(cell)):
            # A cell's environments share their files, so only its first row has a size.
            name_and_size = [cell.name, _size(cell)] if number == 0 else ["", ""]
            rows.append((*name_and_size, os.fspath(environment.folder), environment.description()))
    if rows:
        say_table([("cell", "size", "folder", "with"), *rows], indent="", right=[1])
    else:
        say(f"No environments in {cache.folder()}")


def _remove(cells: List[Cell]) -> None:
    present = [cell for cell in cells if store.cell_folder(cell).exists()]
    for cell in present:
        size = _size(cell)
        store.remove(cell, report)
        say(f"Removed {cell.name} ({size})")
    if not present:
        say(f"Nothing to remove in {cache.folder()}")


def _size(cell: Cell) -> str:
    return f"{store.size(store.cell_folder(cell)) / 1e9:.1f} GB"
