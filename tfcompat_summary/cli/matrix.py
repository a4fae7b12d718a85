"""List the TensorFlow environments that work, or print a CI configuration for your project.

Example: tfcompat-summary matrix --tf ">=1.15,<2.16" --format tox
"""

import argparse
import sys

from ..environment.cells import select
from ..system.terminal import emit
from ..tools.matrix import FORMATS
from .output import say_table


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--format", choices=list(FORMATS), help="by default, a table is printed")
    parser.add_argument("--tf", metavar="VERSIONS", help='such as 2.4, 1.15,2.22 or ">=1.15,<2.16"')


def run(args: argparse.Namespace) -> int:
    cells = select(args.tf)
    if args.format:
        emit(sys.stdout, FORMATS[args.format](cells))
    else:
        rows = [(cell.name, cell.python, " ".join(cell.requirements)) for cell in cells]
        say_table([("cell", "Python", "requirements"), *rows], indent="")
    return 0
