"""What can be wrong with an event file, and how that is reported."""

from typing import List, NamedTuple

from ..errors import DamagedFileError, warn
from ..tables.text_files import LFS_ADVICE, is_lfs_pointer

CUT_OFF = "cut off"
CORRUPT = "corrupt"
MALFORMED = "malformed"
TOO_LARGE = "too large"

_EXPLANATIONS = {
    CUT_OFF: "its last record is unfinished, and all before it is whole",
    CORRUPT: "{size} bytes are unreadable, and the rest is recovered",
    MALFORMED: "a record of {size} bytes is not an event",
    TOO_LARGE: "a record of {size} bytes is past the reader's limit",
}
_MAX_WARNINGS = 20


class Damage(NamedTuple):
    path: str
    kind: str
    offset: int
    size: int

    def __str__(self) -> str:
        if self.offset == 0 and is_lfs_pointer(self.path):
            return f"{self.path} {LFS_ADVICE}"
        explanation = _EXPLANATIONS[self.kind].format(size=self.size)
        return f"{self.path} is {self.kind} at byte {self.offset}: {explanation}"


class ReadWatcher:
    """Receives reports of damage and progress. It warns about damage, or raises if it is strict."""

    def __init__(self, strict: bool = False) -> None:
        self.strict = strict
        self._count = 0

    def damaged(self, damage: Damage) -> None:
        if self.strict:
            raise DamagedFileError(str(damage))
        self._count += 1
        if self._count <= _MAX_WARNINGS:
            more = "; further damage is not listed" if self._count == _MAX_WARNINGS else ""
            warn(f"{damage}{more}")

    def reached(self, path: str, offset: int, size: int) -> None:
        """Report progress. It is called about once a megabyte, and does nothing by default."""


class DamageCollector(ReadWatcher):
    """Collects damage in a list instead of reporting it."""

    def __init__(self) -> None:
        super().__init__()
        self.damages: List[Damage] = []

    def damaged(self, damage: Damage) -> None:
        self.damages.append(damage)
