"""Say why TensorBoard shows nothing for PATH; without PATH, try each back end.

With PATH, the exit status is 1 if there is a fault.

Example: tfcompat-summary doctor runs/a
"""

import argparse

from ..common.output import Progress, say, say_table
from . import installation
from .diagnosis import diagnose


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("path", metavar="PATH", nargs="?", help="what you give to --logdir")


def run(args: argparse.Namespace) -> int:
    if args.path is None:
        for title, table in installation.report().items():
            say(title)
            say_table(list(table.items()))
        return 0
    status = 0
    for diagnosis in diagnose(args.path, Progress()):
        say(f"{'FAULT' if diagnosis.fix else 'ok':<6}{diagnosis.text}")
        if diagnosis.fix:
            say(f"      Cure: {diagnosis.fix}")
            status = 1
    return status
