"""A library whose old names follow the rule, and nothing else."""

from types import FrameType
from typing import Tuple

from ...detect import evidence
from ...engine.library import Library
from .. import rule


class OldLibrary(Library):
    probing_packages: Tuple[str, ...] = ()
    """The packages that never get the stand-in, because they do well without it."""

    def shows(self, path: str, caller: FrameType) -> bool:
        return rule.sees(self._era_of(path), path.rpartition(".")[2], caller)

    def lists(self, path: str, caller: FrameType) -> bool:
        return rule.is_old(self._era_of(path), caller)

    def gives_stand_in_to(self, importer: FrameType, by_name: bool) -> bool:
        from ...detect.importers import is_in, is_probe

        return not (is_in(importer, self.probing_packages) or is_probe(importer, by_name))

    def _era_of(self, path: str) -> str:
        return evidence.era_of(path) or self.name
