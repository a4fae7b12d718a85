"""`import tf_keras` and `import tf_slim` from the cache, where they are not installed.

An old program sees them as if they were. A modern one gets them only where it would fail
otherwise, so its `find_spec` and its optional imports find what they would find without us.
"""

import sys
from importlib.machinery import ModuleSpec, PathFinder
from types import FrameType
from typing import Any, Optional

from ...environment import quirks
from ..detect import askers
from ..engine.journal import Journal
from ..originals import packages
from . import graph_era


def offer(journal: Journal) -> None:
    journal.insert(sys.meta_path, len(sys.meta_path), _LastFinder)


class _LastFinder:
    @staticmethod
    def find_spec(name: str, path: Any = None, target: Any = None) -> Optional[ModuleSpec]:
        if name not in (packages.KERAS_2, packages.SLIM):
            return None
        folder = packages.folder_of(name)
        if folder is None or not (_is_in_old_program(name) or _is_required(sys._getframe(1))):
            return None
        return PathFinder.find_spec(name, [folder])


def _is_in_old_program(name: str) -> bool:
    return quirks.asks_for_keras_2() if name == packages.KERAS_2 else graph_era.holds_here()


def _is_required(frame: FrameType) -> bool:
    from ..detect import importers

    importer = next(askers.callers(frame), frame)
    if importers.is_in(importer, ["tf_slim"]):  # This includes our own code, which follows a row.
        return True
    if not _is_importing(frame, importer) or not askers.source_of(importer.f_code.co_filename):
        return False
    return not (importers.is_probe(importer, by_name=False) or importers.is_optional(importer))


def _is_importing(frame: Optional[FrameType], importer: FrameType) -> bool:
    """Whether the importer's statement loads the module, and does not just ask `find_spec`."""
    while frame is not None and frame is not importer:
        if frame.f_code.co_name == "_find_and_load":
            return True
        frame = frame.f_back
    return False
