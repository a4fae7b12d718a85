"""What the catalogue is made of: rows and hooks."""

from typing import Iterable, NamedTuple, Optional, Tuple

# When a row applies.
IF_MISSING = "if missing"  # All code gets the name, unless the library has its own.
REPLACE = "replace"  # All code gets the name, even if the library has its own.
WRAP = "wrap"  # The source is a function that makes the new value from the library's own.
FOR_OLD_CODE = "for old code"  # Only old code finds the name.
BY_OPTION = "by option"  # Old code finds the name only where the row's option holds.
FROM_ORIGINAL = "from original"  # Old code finds the name, if the old library has been fetched.
NEVER = "never"
AT_IMPORT = (IF_MISSING, REPLACE, WRAP)  # These are applied as soon as the library is imported.


class Row(NamedTuple):
    """One old name. A path that ends in `.*` stands for every name in its sources."""

    path: str
    sources: Tuple[str, ...] = ()
    """What takes the name: "module:attribute", or a module. The first that exists counts."""
    stand_in: Optional[str] = None
    """Its source where the library is not installed, if it can work there."""
    when: str = IF_MISSING
    option: Optional[str] = None
    """The option of the patch that a program with this name needs."""
    needs: Tuple[str, ...] = ()
    """The further packages that it needs, by the names under which they are imported."""
    advice: str = ""
    """Follows the name in the error, where it is not restored."""
    era: Optional[str] = None
    """The last era that had the name, if that is not the usual one for its library."""


class Hook(NamedTuple):
    """A change that no row can express."""

    module: str
    source: str
    """A function that is called with the module and a journal, once the module is imported."""


def is_within(path: str, root: str) -> bool:
    return f"{path}.".startswith(f"{root}.")


class RowIndex:
    """Rows by their paths."""

    def __init__(self, rows: Iterable[Row]) -> None:
        self.by_path = {row.path: row for row in rows}
        self.modules = {
            row.path[:end]
            for row in self.by_path.values()
            for end, character in enumerate(row.path)
            if character == "." and row.sources
        }

    def covering(self, path: str) -> Optional[Row]:
        """The row for this name, or for the nearest thing that it is a part of."""
        if path in self.modules:
            row = self.by_path.get(path) or self.by_path.get(f"{path}.*")
            return row if row and row.sources else None
        while path:
            row = self.by_path.get(path) or self.by_path.get(f"{path}.*")
            if row is not None:
                return row
            path = path.rpartition(".")[0]
        return None
