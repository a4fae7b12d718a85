"""Suggests `run --tf` when an old program ends at a call that numpy has since made an error.

Mending those calls would change numpy's own functions, for every library in the process.
"""

import atexit
import sys

from ..environment.cells import run_command
from .engine.journal import Journal
from .engine.stand_in import note

_CHANGES = {
    "inhomogeneous shape": "made an array of objects from rows of unlike shapes",
    "only 0-dimensional arrays": "took any array of one element as a number",
    "Unable to avoid copy": "took copy=False to mean a copy only where needed",
}


def explain_failures(journal: Journal) -> None:
    atexit.register(_explain)
    journal.on_undo(atexit.unregister, _explain)


def _explain() -> None:
    error = getattr(sys, "last_value", None)
    for words, change in _CHANGES.items():
        if isinstance(error, (TypeError, ValueError)) and words in str(error):
            note(f"an older numpy {change}; `{run_command()}` brings one")
