"""`import tensorflow_estimator` and `import tensorflow_addons`, where they would fail.

An installed copy that works comes first. The original in the cache is for code that cannot go on
without the package, so `find_spec` and an optional import find what they would find without us.
"""

import importlib.util
import sys
from importlib.machinery import ModuleSpec
from types import FrameType
from typing import Any, Optional

from ..engine.journal import Journal
from ..engine.sources import resolve
from ..originals import packages
from . import graph_era, rule

_BRIDGES = {
    packages.ESTIMATOR: "tfcompat_summary.legacy.originals.estimator:load()",
    packages.ADDONS: "tfcompat_summary.legacy.originals.addons:load()",
}


def offer(journal: Journal) -> None:
    journal.insert(sys.meta_path, 0, _Finder(journal))


def estimator_api() -> Any:
    """What `tf.estimator` is. The canned Estimators of the two versions have other defaults."""
    version = 1 if graph_era.holds_everywhere() else 2
    return resolve([f"{packages.ESTIMATOR}.python.estimator.api._v{version}.estimator"])


class _Finder:
    def __init__(self, journal: Journal) -> None:
        self._journal = journal

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> Optional[ModuleSpec]:
        if name not in _BRIDGES:
            return None
        frame = sys._getframe(2)
        is_import = frame.f_code.co_name == "_find_and_load_unlocked"  # It may be `find_spec`.
        if not (is_import and _is_wanted(name, frame)):
            return None
        loader: Any = _Loader(importlib.util.find_spec(name), self._journal)
        return ModuleSpec(name, loader)


def _is_wanted(name: str, frame: FrameType) -> bool:
    from ..detect import askers, importers

    if not (packages.relevant([name]) and packages.key_of(name)):
        return False
    importer = next(askers.callers(frame), frame)
    # tf-keras imports the Estimator in a `try`, but only when `model_to_estimator` is called.
    is_old = importers.is_in(importer, [packages.KERAS_2]) or rule.sees_version_1(importer)
    if name == packages.ESTIMATOR and is_old:
        return True
    return not (importers.is_probe(importer, by_name=False) or importers.is_optional(importer))


class _Loader:
    def __init__(self, installed: Optional[ModuleSpec], journal: Journal) -> None:
        self._installed = installed
        self._journal = journal

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, placeholder: Any) -> None:
        from ..originals import loading

        name = placeholder.__name__
        if self._installed is None or self._installed.origin is None:
            self._take_original(name)
            return
        try:
            loading.execute(self._installed)
        except (AttributeError, ImportError):
            self._take_original(name)

    def _take_original(self, name: str) -> None:
        sys.modules[name] = resolve([_BRIDGES[name]])
        self._journal.on_undo(sys.modules.pop, name, None)
