"""Put the original libraries that old programs need into the cache.

`run` does this by itself. Do it beforehand for a machine with no network, or for `patch()`.
Nothing is installed into your environment.

Example: tfcompat-summary fetch train.py
"""

import argparse
import os
import sys
from typing import Iterable, Optional

from ..environment.detect import detect
from ..legacy.originals import packages, store
from ..legacy.originals.wheels import ORIGINALS
from ..system import cache
from .common import originals
from .common.output import complain, say


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "path",
        nargs="?",
        metavar="PATH",
        help="a script, a notebook or a folder; by default, all that this TensorFlow could need",
    )


def run(args: argparse.Namespace) -> int:
    if detect().tf_version is None:
        raise ValueError("what to fetch depends on TensorFlow's version, and none is installed")
    keys = [*packages.to_fetch(_needed_by(args.path)), *filter(store.later_folders, ORIGINALS)]
    failures = originals.fetch(keys, is_patient=True) if keys else {}
    for key, cause in failures.items():
        complain("error", f"cannot fetch {originals.titles([key])}: {cause}")
    if failures:
        return 2
    say(f"{len(keys)} original(s) fetched into {cache.folder()}; nothing else is missing.")
    return 0


def _needed_by(path: Optional[str]) -> Iterable[str]:
    from ..legacy.detect import era, needs
    from ..legacy.detect.whole_notebook import is_notebook

    if path is None:
        return packages.WITH_ORIGINAL
    if is_notebook(path) or not os.path.isfile(path):
        return needs.of_path(path)
    return needs.of_program(era.decide([sys.executable, path]))
