"""A folder that no other logger has, or has had."""

import os


def make_new(wanted: str) -> str:
    """Make `wanted`, or else `wanted.2`, and so on. Of racing processes, only one gets each."""
    os.makedirs(os.path.dirname(wanted), exist_ok=True)
    path = wanted
    number = 1
    while True:
        try:
            os.mkdir(path)
            return path
        except FileExistsError:
            number += 1
            path = f"{wanted}.{number}"
