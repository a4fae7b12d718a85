"""Where TensorFlow 1's graph API holds: everywhere under `v1`, or inside an old library's graph."""

import weakref
from typing import Any, Callable, Optional

from ...environment import quirks
from ..engine.journal import Journal


class _State:
    is_everywhere = False
    prepare: Optional[Callable[[], None]] = None
    """While the patch is on, this gives `tensorflow` its old values before a graph needs them."""


_old_graphs: "weakref.WeakSet[Any]" = weakref.WeakSet()


def start_everywhere(journal: Journal) -> None:
    journal.set(_State, "is_everywhere", True)


def allow_old_graphs(prepare: Callable[[], None], journal: Journal) -> None:
    journal.set(_State, "prepare", prepare)


def start_in(graph: Any) -> None:
    if _State.prepare is not None:
        _State.prepare()
        _old_graphs.add(graph)


def holds_everywhere() -> bool:
    return _State.is_everywhere


def holds_here() -> bool:
    if _State.is_everywhere:
        return True
    return bool(_old_graphs) and any(graph in _old_graphs for graph in quirks.entered_graphs())
