"""What the engine has to be told about a library."""

import importlib.util
import sys
from types import FrameType
from typing import Any, List, Optional, Sequence

from .journal import Journal
from .rows import Row


class Library:
    """A package with restored names. A subclass says who gets them."""

    def __init__(self, name: str, rows: Sequence[Row]) -> None:
        self.name = name
        self.rows = rows
        self.stand_in_root = name
        """The module for which the stand-in stands. It may lie within the library."""

    def shows(self, path: str, caller: FrameType) -> bool:
        """Whether the code that is asking finds an old name."""
        raise NotImplementedError

    def lists(self, path: str, caller: FrameType) -> bool:
        """Whether `dir` tells that code of the name."""
        raise NotImplementedError

    def gives_stand_in_to(self, importer: FrameType, by_name: bool) -> bool:
        """Whether this import gets the stand-in. `by_name` means `importlib.import_module`."""
        raise NotImplementedError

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

    def aliases_of(self, path: str) -> Sequence[str]:
        """The names of further modules that some code reaches by this path."""
        return ()

    def bind(self, module: Any, name: str, value: Any, journal: Journal) -> None:
        """Put a value into one of the library's modules."""
        journal.set(module, name, value)

    def unwrap(self, module: Any) -> Any:
        """The module that answers for the names that `module` lacks."""
        return module

    def original(self, path: str, old_names: Any, journal: Journal) -> Any:
        """The old module itself, to take the place of the rows at `path`; or None."""
        return None

    def obstacle(self, row: Row, caller: FrameType) -> Optional[str]:
        """Why code that may see a name cannot have it now, as words that follow the name."""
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

    def explain_not_installed(self, path: str) -> str:
        """The error for a name that the stand-in lacks."""
        return f"{path} needs the real {self.name}, which is not installed"
