"""Say why TensorBoard shows nothing for PATH; without PATH, try each back end.

With PATH, the exit status is 1 if there is a fault.
"""

import argparse

from . import diagnosis, environment
from .output import say


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("path", metavar="PATH", nargs="?", help="what you give to --logdir")


def run(args: argparse.Namespace) -> int:
    if args.path is None:
        environment.report()
        return 0
    faults = 0
    for finding in diagnosis.examine(args.path):
        say(f"{'FAULT' if finding.cure else 'ok':<6}{finding.text}")
        if finding.cure:
            say(f"      Cure: {finding.cure}")
            faults += 1
    return 1 if faults else 0
