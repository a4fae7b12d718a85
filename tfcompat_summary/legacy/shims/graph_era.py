"""Where TensorFlow 1's graph API holds: everywhere under `v1`, or inside an old library's graph."""

import weakref
from typing import Any, List

from ...environment import quirks
from ..engine.journal import Journal

_everywhere: List[bool] = []
_old_graphs: "weakref.WeakSet[Any]" = weakref.WeakSet()


def start_everywhere(journal: Journal) -> None:
    journal.insert(_everywhere, 0, True)


def start_in(graph: Any) -> None:
    _old_graphs.add(graph)


def holds_everywhere() -> bool:
    return bool(_everywhere)


def holds_here() -> bool:
    if _everywhere:
        return True
    return bool(_old_graphs) and any(graph in _old_graphs for graph in quirks.entered_graphs())
