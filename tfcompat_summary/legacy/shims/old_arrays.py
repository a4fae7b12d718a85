"""What numpy has removed, and a note for an old program that ends at a call which has changed.

Mending those calls would change numpy's own functions, for every library in the process.
"""

import atexit
import sys
from typing import Any

from ...environment.cells import run_command
from ...errors import note
from ..engine.journal import Journal

MINUS_INFINITY = float("-inf")

_CHANGES = {
    "inhomogeneous shape": "made an array of objects from rows of unlike shapes",
    "only 0-dimensional arrays": "took any array of one element as a number",
    "Unable to avoid copy": "took copy=False to mean a copy only where needed",
}


def asscalar(a: Any) -> Any:
    return a.item()


def asfarray(a: Any, dtype: Any = float) -> Any:
    import numpy as np

    return np.asarray(a, dtype if np.issubdtype(dtype, np.inexact) else float)


def explain_failures(journal: Journal) -> None:
    atexit.register(_explain)
    journal.on_undo(atexit.unregister, _explain)


def _explain() -> None:
    error = getattr(sys, "last_value", None)
    for words, change in _CHANGES.items():
        if isinstance(error, (TypeError, ValueError)) and words in str(error):
            note(f"an older numpy {change}; `{run_command()}` brings one")
