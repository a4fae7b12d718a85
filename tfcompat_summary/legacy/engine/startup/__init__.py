"""The environment in which every new Python process patches itself.

This folder goes on PYTHONPATH, where Python finds `sitecustomize`. Put nothing else in it.
"""

import os
from typing import Dict, Iterable

# Also spelled out in sitecustomize, which reads it.
_OPTIONS = "TFCOMPAT_SUMMARY_PATCH"


def environment(options: Iterable[str], withdrawn: Iterable[str] = ()) -> Dict[str, str]:
    """This process's variables, plus those that ask for the patch with these options.

    An enclosing `run` passes its own options on, except those that are `withdrawn`.
    """
    inherited_options = set(os.environ.get(_OPTIONS, "").split()) - set(withdrawn)
    folder = os.path.dirname(os.path.abspath(__file__))
    inherited = os.environ.get("PYTHONPATH")
    others = [path for path in inherited.split(os.pathsep) if path != folder] if inherited else []
    return {
        **os.environ,
        "PYTHONPATH": os.pathsep.join([folder, *others]),
        _OPTIONS: " ".join(sorted({*options, *inherited_options})),
    }
