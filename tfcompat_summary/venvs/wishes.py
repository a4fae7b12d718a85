"""A requirement, and how firmly it is held."""

import enum
import re
from typing import NamedTuple, Optional

from ..environment.well_known import canonical


class Weight(enum.IntEnum):
    """Of two wishes that conflict, the lighter gives way."""

    GUESS = 1
    """We have inferred it from the source, and drop it without a word."""
    STALE = 2
    """It was pinned beside another TensorFlow."""
    BOUND = 3
    """It is the range that fits this TensorFlow."""
    LISTED = 4
    IMPORTED = 5
    """The program imports it, so its version may give way, but the package stays."""
    FIRM = 6


class Wish(NamedTuple):
    line: str
    """As in a requirements file."""
    weight: Weight
    is_limit: bool = False
    """Whether it only limits the package's version, should something else ask for it."""

    @property
    def name(self) -> str:
        """Empty for a path, a URL or an option."""
        return name_in(self.line)

    @property
    def is_exact(self) -> bool:
        return bool(re.match(r"[^;]*===? *\d[\w.+!]*\s*(;|--|$)", self.line))

    @property
    def is_bare(self) -> bool:
        return canonical(self.line.partition(";")[0].strip()) == self.name

    def loosened(self) -> Optional["Wish"]:
        """Return it without its version and extras, or None if nothing would be left."""
        # A package from a URL may have the name of a stranger's on PyPI.
        if self.is_limit or self.is_bare or not self.name or "@" in self.line:
            return None
        _, semicolon, marker = self.line.partition("--hash")[0].partition(";")
        return self._replace(line=self.name + semicolon + marker)


def name_in(requirement: str) -> str:
    """Return the canonical name with which a requirement starts, or an empty string."""
    match = re.match(r"([A-Za-z\d][\w.-]*)\s*(?:$|[\[(<>=!~;@]|--)", requirement)
    is_archive = match and match.group(1).endswith((".whl", ".tar.gz", ".zip"))
    return canonical(match.group(1)) if match and not is_archive else ""
