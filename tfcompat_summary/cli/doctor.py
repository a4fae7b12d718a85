"""Show what is installed, and try each back end with a real write."""

import argparse

from . import environment


def add_arguments(parser: argparse.ArgumentParser) -> None:
    pass


def run(args: argparse.Namespace) -> int:
    environment.report()
    return 0
