"""The `replace_logger` option: `logger.install()`, and the way back from it."""

import sys
from typing import Any, Dict

from .. import logger
from ..logger.aliases import module_namespaces
from .journal import Journal, discard

_PACKAGE, _NAME = "baselines", "baselines.logger"


def install(journal: Journal) -> None:
    old, finders = sys.modules.get(_NAME), list(sys.meta_path)
    if old is not logger:
        journal.on_undo(_unbind, old)
        if old is not None and not _has_run(old):
            _remember_references(old, journal)
    logger.install(_NAME)
    for finder in sys.meta_path:
        if finder not in finders:
            journal.on_undo(discard, sys.meta_path, finder)


def _has_run(old: Any) -> bool:
    """Then its files are taken over for good, and its functions must keep leading to them."""
    return getattr(getattr(getattr(old, "Logger", None), "CURRENT", None), "dir", None) is not None


def _remember_references(old: Any, journal: Journal) -> None:
    originals = dict(vars(old))
    journal.on_undo(_refill, vars(old), originals)
    own = [value for value in originals.values() if getattr(value, "__module__", "") == _NAME]
    ids = set(map(id, (old, *own)))
    for namespace in module_namespaces():
        held = {key: value for key, value in list(namespace.items()) if id(value) in ids}
        if held:
            journal.on_undo(namespace.update, held)


def _refill(namespace: Dict[str, Any], originals: Dict[str, Any]) -> None:
    namespace.clear()
    namespace.update(originals)


def _unbind(old: Any) -> None:
    package = vars(sys.modules[_PACKAGE]) if _PACKAGE in sys.modules else {}
    if old is not None:
        sys.modules[_NAME] = package["logger"] = old
        return
    sys.modules.pop(_NAME, None)
    package.pop("logger", None)
    if not list(package.get("__path__", ())):  # It was made up, as the logger's parent.
        sys.modules.pop(_PACKAGE, None)
