"""`patch` and `unpatch`.

The patch has up to three layers: the restored names, and one for each option. A call adds
those that are not there yet, and a `with` block takes back only those that it added.
"""

import sys
from typing import TYPE_CHECKING, Any, Dict, List, Sequence

if TYPE_CHECKING:
    from .journal import Journal

_layers: Dict[str, "Journal"] = {}


class Patch:
    """What `patch` returns. As a context manager, it takes back what that call changed."""

    def __init__(self, added: Sequence["Journal"]) -> None:
        self._added = added

    @property
    def restored(self) -> List[str]:
        """The full names that are restored now. It grows when TensorFlow is imported."""
        return sorted({name for journal in _layers.values() for name in journal.restored})

    def __enter__(self) -> "Patch":
        return self

    def __exit__(self, error_type: Any, error: Any, traceback: Any) -> None:
        if _layers.get("names") in self._added:
            unpatch()  # The options stand on the names.
        else:
            _remove(self._added)

    def __repr__(self) -> str:
        return f"<tfcompat_summary patch: {len(self.restored)} names restored>"


def patch(*, v1: bool = False, replace_logger: bool = False) -> Patch:
    """Bring back TensorFlow 1's summary API in this process. Never imports TensorFlow.

    It may be called before or after TensorFlow is imported, and more than once. Without
    TensorFlow, `import tensorflow` then gives a stand-in that can write summaries.

    Args:
        v1: Also make `tensorflow` behave as `tf.compat.v1`, with v2 behaviour off.
        replace_logger: Also do `logger.install()`.
    """
    from .journal import Journal

    wanted = (
        ("names", True, _restore_names),
        ("v1", v1, _switch_to_v1),
        ("logger", replace_logger, _replace_logger),
    )
    added = []
    try:
        for layer, is_wanted, apply in wanted:
            if is_wanted and layer not in _layers:
                _layers[layer] = Journal()
                added.append(_layers[layer])
                apply(_layers[layer])
    except BaseException:
        _remove(added)
        raise
    return Patch(added)


def unpatch() -> None:
    """Take back all that `patch` did. Objects that the program already holds go on working."""
    _remove(list(_layers.values()))


def _remove(journals: Sequence["Journal"]) -> None:
    for layer in reversed(list(_layers)):
        if _layers[layer] in journals:
            _layers.pop(layer).undo()


def _restore_names(journal: "Journal") -> None:
    from . import hooks, modules, restore, stand_in

    journal.insert(sys.meta_path, len(sys.meta_path), modules.ExplainingFinder())
    hooks.after_import("tensorflow", lambda tf: restore.into_tensorflow(tf, journal), journal)
    restore.into_scipy(journal)
    stand_in.offer(journal)


def _switch_to_v1(journal: "Journal") -> None:
    from . import hooks, v1

    hooks.after_import("tensorflow", lambda tf: v1.switch(tf, journal), journal)


def _replace_logger(journal: "Journal") -> None:
    from . import replace_logger

    replace_logger.install(journal)
