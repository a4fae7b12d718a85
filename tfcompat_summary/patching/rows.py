"""What the catalogue is made of: rows, and the libraries that they belong to."""

from typing import Any, List, NamedTuple, Optional, Sequence, Tuple

from .journal import Journal

# When a row applies.
IF_MISSING = "if missing"
LAZY = "lazy"  # The source is loaded on first use. This needs a module of our own making.
REPLACE = "replace"  # The name is replaced even if the library has it.
WRAP = "wrap"  # The source is a function that makes the new value from the library's own.


class Row(NamedTuple):
    """One restored name. A source is "module:attribute", or a module alone."""

    path: str
    sources: Tuple[str, ...]
    """What takes the name in the installed library. The first source that exists counts."""
    stand_in: Optional[str] = None
    """Its source where the library is not installed, if it can work there."""
    when: str = IF_MISSING


class Library:
    """A package with restored names. A subclass describes one that needs special care."""

    probing_packages: Tuple[str, ...] = ()
    """The packages that never get the stand-in, because they do well without the library."""

    def __init__(self, name: str, rows: Sequence[Row]) -> None:
        self.name, self.rows = name, rows

    def rows_for(self, root: Any) -> List[Row]:
        """The rows that apply to the version whose top module is `root`."""
        return [row for row in self.rows if row.sources]

    def finish(self, root: Any, journal: Journal) -> None:
        """Make the changes that no row can express."""

    def submodule(self, parent: Any, path: str) -> Any:
        """The module at `path`, if it can be reached without an import statement; else None."""
        return getattr(parent, path.rpartition(".")[2], None)

    def may_lack(self, path: str) -> bool:
        """Whether a module that `submodule` does not find is to be imported, or else made."""
        return True

    def public_name(self, name: str, module: Any) -> Optional[str]:
        """The path by which programs know an entry of `sys.modules`; None to leave it alone."""
        return name

    def explain_gone(self, path: str) -> str:
        """The error for a name that a module of our making lacks."""
        return (
            f"{path} is gone, and tfcompat_summary restores only what writes summaries; "
            "the rest needs the version that the program was written for"
        )

    def check_stand_in(self) -> None:
        """Raise ImportError if the stand-in cannot work here."""

    def explain_not_installed(self, path: str) -> str:
        """The error for a name that the stand-in lacks."""
        return f"{path} needs the real {self.name}, which is not installed"
