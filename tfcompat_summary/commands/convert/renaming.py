"""Drops and renames tags."""

from typing import Dict, Optional, Sequence, Set

from ...errors import warn
from ...reader.selection import matches


class Renaming:
    """Applies the patterns of `--drop` and the OLD=NEW pairs of `--rename`."""

    def __init__(self, drops: Sequence[str], renames: Sequence[str]) -> None:
        for pair in renames:
            if "=" not in pair.strip("="):
                raise ValueError(f"--rename takes OLD=NEW, not {pair!r}")
        self._drops = drops
        self._renames = renames
        self._new_names: Dict[str, Optional[str]] = {}
        self._old_names: Dict[str, str] = {}
        self._used: Set[str] = set()

    def new_name(self, tag: str) -> Optional[str]:
        """Return the tag's name in the new run, or None if it is dropped."""
        if tag not in self._new_names:
            drops = [pattern for pattern in self._drops if matches(tag, [pattern])]
            renames = [pair for pair in self._renames if pair.startswith(f"{tag}=")]
            self._used.update(drops, renames)
            renamed = renames[-1][len(tag) + 1 :] if renames else tag
            name = None if drops else renamed
            if name is not None and self._old_names.setdefault(name, tag) != tag:
                other = self._old_names[name]
                raise ValueError(f"{tag!r} and {other!r} would both be named {name!r}")
            self._new_names[tag] = name
        return self._new_names[tag]

    def report_unused(self) -> None:
        for option in (*self._drops, *self._renames):
            if option not in self._used:
                warn(f"no tag matches {option!r}")
