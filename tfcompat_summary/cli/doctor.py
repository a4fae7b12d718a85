"""Say why TensorBoard shows nothing for PATH; without PATH, try each back end.

With PATH, the exit status is 1 if there is a fault.

Example: tfcompat-summary doctor runs/a
"""

import argparse
import os

from .._version import __version__
from ..backends.choice import ENVIRONMENT_VARIABLE
from ..tools import environment
from ..tools.diagnose import diagnose
from .output import Progress, say, say_table


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("path", metavar="PATH", nargs="?", help="what you give to --logdir")


def run(args: argparse.Namespace) -> int:
    if args.path is None:
        _say_report(environment.report())
        return 0
    faults = 0
    for finding in diagnose(args.path, Progress()):
        say(f"{'FAULT' if finding.cure else 'ok':<6}{finding.text}")
        if finding.cure:
            say(f"      Cure: {finding.cure}")
            faults += 1
    return 1 if faults else 0


def _say_report(report: environment.Report) -> None:
    chosen_by = os.environ.get(ENVIRONMENT_VARIABLE)
    auto = f"auto takes (as {ENVIRONMENT_VARIABLE} is {chosen_by})" if chosen_by else "auto takes"
    titles = (f"tfcompat-summary {__version__}", "Back ends, each tried with a real write", auto)
    for title, table in zip(titles, report):
        say(title)
        say_table(list(table.items()))
