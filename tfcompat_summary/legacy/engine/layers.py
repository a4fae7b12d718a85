"""The layers of the patch: one for the restored names, and one for each option.

A call adds the layers that are not there yet, and a `with` block takes back only those.
"""

from typing import Any, Callable, Dict, List, Sequence

from .journal import Journal

Layer = Callable[[Journal], None]

_applied: Dict[Layer, Journal] = {}


class Patch:
    """What `patch` returns. As a context manager, it takes back what that call changed."""

    def __init__(self, layers: Sequence[Layer]) -> None:
        """Apply `layers`. The others depend on the first."""
        self._added: List[Journal] = []
        self._owns_base = layers[0] not in _applied
        try:
            for layer in layers:
                if layer not in _applied:
                    _applied[layer] = Journal()
                    self._added.append(_applied[layer])
                    layer(_applied[layer])
        except BaseException:
            _remove(self._added)
            raise

    @property
    def restored(self) -> List[str]:
        """The full names that are restored now. It grows as their libraries are imported."""
        return sorted({name for journal in _applied.values() for name in journal.restored})

    def __enter__(self) -> "Patch":
        return self

    def __exit__(self, error_type: Any, error: Any, traceback: Any) -> None:
        if self._owns_base and self._added[0] in _applied.values():
            unpatch()
        else:
            _remove(self._added)

    def __repr__(self) -> str:
        return f"<tfcompat_summary patch: {len(self.restored)} names restored>"


def is_applied(layer: Layer) -> bool:
    return layer in _applied


def unpatch() -> None:
    """Take back all that `patch` did. Objects that the program already holds go on working."""
    _remove(list(_applied.values()))


def _remove(journals: Sequence[Journal]) -> None:
    for layer in reversed(list(_applied)):
        if _applied[layer] in journals:
            _applied.pop(layer).undo()
