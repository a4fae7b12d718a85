"""Who gets the names and modules that Python itself has removed."""

import sys
from types import FrameType
from typing import Any, Dict, List, Type

from ... import catalogue
from ...catalogue import PYTHON_2, python, python_2
from ...detect import askers
from ...engine.rows import Row
from .. import rule
from .base import OldLibrary


class StandardModule(OldLibrary):
    """A module that has lost some names."""

    def rows_for(self, root: Any) -> List[Row]:
        return [row for row in self.rows if row.path.rpartition(".")[2] not in vars(root)]

    def shows(self, path: str, caller: FrameType) -> bool:
        if catalogue.index().by_path[path].era != PYTHON_2:
            return super().shows(path, caller)
        name = path.rpartition(".")[2]
        return not any(asker.can_do_without(name) for asker in askers.askers(caller))

    def lists(self, path: str, caller: FrameType) -> bool:
        return catalogue.index().by_path[path].era != PYTHON_2 and super().lists(path, caller)


class RemovedModule(OldLibrary):
    def needs_stand_in(self) -> bool:
        # The search waits for an import, since the program's own folder is not yet on the path.
        return self.name not in sys.modules

    def gives_stand_in_to(self, importer: FrameType, by_name: bool) -> bool:
        if not super().needs_stand_in():
            return False
        if self.rows[0].era != PYTHON_2 and rule.is_old(self.name, importer):
            return True
        from ...detect import importers

        return not (importers.is_probe(importer, by_name) or importers.is_optional(importer))

    def explain_not_installed(self, path: str) -> str:
        return f"{path} is gone from Python; `tfcompat-summary run --tf auto` brings an older one"


CLASSES: Dict[str, Type[OldLibrary]] = {
    row.path.partition(".")[0]: RemovedModule if row.stand_in else StandardModule
    for row in (*python.ROWS, *python_2.ROWS)
}
