"""What the catalogue is made of: rows, changed calls and hooks."""

from typing import Iterable, NamedTuple, Optional, Tuple

# When a row applies.
IF_MISSING = "if missing"  # All code gets the name, unless the library has its own.
REPLACE = "replace"  # All code gets the name, even if the library has its own.
WRAP = "wrap"  # The source is a function that makes the new value from the library's own.
FOR_OLD_CODE = "for old code"  # Only old code finds the name.
BY_OPTION = "by option"  # Old code finds the name only where the row's option holds.
FROM_ORIGINAL = "from original"  # Old code finds the name, if the old library has been fetched.
NEVER = "never"  # It cannot work. With a source, old code can name it, and a use of it fails.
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


# The forms in which code meets a change.
CALL = "call"  # A call of a library's function. A name that starts with a dot is a method.
FORMAT = "format"  # `"%f" % value`
STORE = "store"  # `array[index] = value`
METHOD = "method"  # A call of a method that some objects have lost.
ATTRIBUTE = "attribute"  # An attribute that some objects still have, with another meaning.
NAME = "name"  # A builtin, or a name in a module.

# What such code does today.
FAILS = "fails"
MAY_FAIL = "may fail"  # It depends on the values.
DIFFERS = "differs"  # It runs, with another result.

# What a call may have to show, other than a keyword such as "newshape=" or "copy=False".
ANY_ARRAY = "any array"  # An argument that may be an array, or hold some.
ONE_ARGUMENT = "one argument"
GENERATOR = "generator"
ABSTRACT_TYPE = "abstract type"  # An argument such as `np.integer`.


class Change(NamedTuple):
    """Calls whose meaning has changed. The code that makes them is rewritten, not the library."""

    form: str
    names: Tuple[str, ...]
    what: str
    """What it did in its day."""
    source: str
    """For a NAME, its value. For a METHOD or ATTRIBUTE, a function that gets it from the object.
    Otherwise a function that takes the failed call, as a `partial`, and returns the one to try."""
    effect: str
    """A row that FAILS holds in all the program's own files, and the others only in old ones."""
    error: str = ""
    """A pattern for the words with which the call fails today."""
    sign: str = ""
    """What a CALL has to show."""
    spelled_today: str = ""
    """A keyword argument that takes the place of `sign`, so that nothing has to fail first."""
    unless: Tuple[str, ...] = ()
    """Attributes that show a file to be written for the new meaning."""
    since: Optional[Tuple[str, str]] = None
    """A distribution, or "python", and its first release with the change."""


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
        homes = {path.rpartition(".")[0] for path, row in self.by_path.items() if row.sources}
        self.modules = {
            home.rsplit(".", levels)[0]
            for home in homes - {""}
            for levels in range(home.count(".") + 1)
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
