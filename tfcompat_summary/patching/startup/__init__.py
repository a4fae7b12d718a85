"""The environment in which every new Python process patches itself.

This folder goes on PYTHONPATH, where Python finds `sitecustomize`. Put nothing else in it.
"""

import os
from typing import Dict, Iterable

# Also spelled out in sitecustomize, which reads it.
_OPTIONS = "TFCOMPAT_SUMMARY_PATCH"


def environment(options: Iterable[str]) -> Dict[str, str]:
    """This process's variables, plus those that ask for `patch` with these options set."""
    folder = os.path.dirname(os.path.abspath(__file__))
    inherited = os.environ.get("PYTHONPATH")
    others = [path for path in inherited.split(os.pathsep) if path != folder] if inherited else []
    return {
        **os.environ,
        "PYTHONPATH": os.pathsep.join([folder, *others]),
        _OPTIONS: " ".join(sorted({*options, *os.environ.get(_OPTIONS, "").split()})),
    }
