"""What the catalogue is made of: rows, and the libraries that they belong to."""

import importlib.util
import sys
from types import FrameType
from typing import Any, Iterable, List, NamedTuple, Optional, Sequence, Tuple

# When a row applies.
IF_MISSING = "if missing"
REPLACE = "replace"  # The name is replaced even if the library has it.
WRAP = "wrap"  # The source is a function that makes the new value from the library's own.
ON_USE = "on use"  # Code that uses the name gets it. Code that tests for it still finds nothing.
BY_OPTION = "by option"  # Only the row's option brings the name back.
NEVER = "never"
AT_IMPORT = (IF_MISSING, REPLACE, WRAP)  # These are applied as soon as the library is imported.


class Row(NamedTuple):
    """One old name. A path that ends in `.*` stands for every name in its sources."""

    path: str
    sources: Tuple[str, ...]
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
            return row if row and row.when != NEVER else None
        while path:
            row = self.by_path.get(path) or self.by_path.get(f"{path}.*")
            if row is not None:
                return row
            path = path.rpartition(".")[0]
        return None


class Library:
    """A package with restored names. A subclass describes one that needs special care."""

    probing_packages: Tuple[str, ...] = ()
    """The packages that never get the stand-in, because they do well without it."""
    answers_probes = False
    """Whether code that only tests for an ON_USE name finds it too."""

    def __init__(self, name: str, rows: Sequence[Row]) -> None:
        self.name, self.rows = name, rows
        self.stand_in_root = name
        """The module for which the stand-in stands. It may lie within the library."""

    def rows_for(self, root: Any) -> List[Row]:
        """The rows that apply to the version whose top module is `root`."""
        return [row for row in self.rows if row.sources or row.advice]

    def reports(self, row: Row) -> bool:
        """Whether a row that was applied is listed in `restored`."""
        return True

    def submodule(self, parent: Any, path: str) -> Any:
        """The module at `path`, if it can be reached without an import statement; else None."""
        return getattr(parent, path.rpartition(".")[2], None)

    def may_lack(self, path: str) -> bool:
        """Whether a module that `submodule` does not find is to be imported, or else made."""
        return True

    def public_name(self, name: str, module: Any) -> Optional[str]:
        """The path by which programs know an entry of `sys.modules`; None to leave it alone."""
        return name

    def explain_needs(self, row: Row) -> Optional[str]:
        """How to install what the row needs, if any of it is missing."""
        return None

    def explain_gone(self, path: str) -> str:
        """The error for a name that a module of our making lacks."""
        return f"{path} is gone; it needs the version that the program was written for"

    def stand_in_rows(self) -> List[Row]:
        """The rows of the stand-in, each with the sources that it has there."""
        return [Row(row.path, (row.stand_in,)) for row in self.rows if row.stand_in]

    def needs_stand_in(self) -> bool:
        """Whether the real library is missing."""
        module = sys.modules.get(self.name)
        if module is not None and getattr(module, "__spec__", None) is None:
            return False  # The program has put a mock there.
        spec = importlib.util.find_spec(self.name)
        # A mere folder of that name is a namespace package, over which the real one would win.
        return spec is None or (
            spec.origin in (None, "namespace") and bool(spec.submodule_search_locations)
        )

    def gives_stand_in_to(self, importer: FrameType, by_name: bool) -> bool:
        """Whether this import gets the stand-in. `by_name` means `importlib.import_module`."""
        from .probes import is_in, is_probe

        return not (is_in(importer, self.probing_packages) or is_probe(importer, by_name))

    def explain_not_installed(self, path: str) -> str:
        """The error for a name that the stand-in lacks."""
        return f"{path} needs the real {self.name}, which is not installed"
