"""What one file says, whatever other files say.

A path is a dotted name with the file's own aliases resolved. It starts with an imported module,
with dots if the import was relative, or with HERE.
"""

import bisect
import collections
from typing import Dict, FrozenSet, List, NamedTuple, Optional, Set, Tuple

HERE = "<here>"  # The path of the file's own functions and classes starts with this.
UNKNOWN = "<unknown>"  # A variable holds something that we cannot name.
LIBRARY_OBJECT = "<library object>"  # A variable holds what a call of a library returned.
VERSION_TEST = "<version test>"  # A variable holds the result of a test of a library's version.

TOP, MAIN = "", "<main>"  # The scopes of the file itself, and of `if __name__ == "__main__":`.
ANY_NAME = "*"  # The code looks up a name that is known only at run time.

IMPORT_ERRORS = {"ImportError", "ModuleNotFoundError"}
ANY_ERROR = {"Exception", "BaseException"}


class Context(NamedTuple):
    """The conditions under which a piece of code runs, within its function."""

    is_conditional: bool = False
    is_guarded: bool = False
    """Whether a test or an `except` clause offers another way, if a name here is missing."""
    guards_calls: bool = False
    """Whether that also holds for the names in the functions that it calls."""
    conditions: FrozenSet[str] = frozenset()
    """The imported names that its branches test. Another file may show them to be version tests."""


class Reference(NamedTuple):
    path: str
    line: int
    context: Context
    keywords: Tuple[str, ...] = ()
    """The keywords of the call, if it is called."""
    is_variable: bool = False
    """Whether it is spelled as one word. The import that bound the word then names the same."""
    optional_import: str = ""
    """The start of `path`, if that was imported under a guard."""


class Handler(NamedTuple):
    """An `except` clause, or a `with` block that takes an error."""

    lines: range
    errors: Set[str]
    goes_on: bool
    """False if it raises or exits."""
    is_around_a_job: bool
    """Whether the block is too long to be there for the sake of one name."""


class Scope:
    """The code of one function or class, or the top level of a file."""

    def __init__(self, is_class: bool = False, is_registered: bool = False) -> None:
        self.is_class = is_class
        self.is_registered = is_registered
        """Whether a decorator may hand it to other code, which then calls it without its name."""
        self.bases: List[str] = []
        self.children: List[str] = []
        self.imports: List[Reference] = []
        self.references: List[Reference] = []
        self.signs: List[Reference] = []
        """Method calls and strings that tell of an era, spelled as the catalogue's SIGNS are."""
        self.attributes: Set[str] = set()
        """The names that it looks up on unknown objects, or holds as strings."""
        self.own_reads: List[Tuple[str, int]] = []
        """Each attribute of `self` that it reads, with the line."""
        self.super_reads: Set[str] = set()
        self.own_writes: Set[str] = set()


class Source:
    def __init__(self) -> None:
        self.scopes: Dict[str, Scope] = {TOP: Scope()}
        """By dotted name, such as `Model.fit`."""
        self.globals: Dict[str, Tuple[str, ...]] = {}
        """The paths that each global name may stand for."""
        self.star_imports: List[str] = []
        self.optional_imports: Set[str] = set()
        self.assigned: Set[str] = set()
        """The paths that the file assigns to, and `.name` for an attribute of an unknown object."""
        self.handlers: List[Handler] = []
        self.statement_starts: List[int] = []
        self.lookups: Dict[str, List[int]] = collections.defaultdict(list)
        """The lines at which each name is imported, or looked up on any object."""
        self.tests: Dict[str, List[int]] = collections.defaultdict(list)
        """The lines at which `hasattr` or its kin ask for each name."""
        self.import_lines: List[int] = []

    def spells(self, name: str, line: int) -> bool:
        """Whether the statement at this line looks up or imports `name`."""
        return self._in_statement(self.lookups.get(name), line)

    def asks_for(self, name: str, line: int, with_catch_all: bool = True) -> bool:
        """Whether the statement at this line is ready for `name` to be missing."""
        if any(self._in_statement(self.tests.get(each), line) for each in (name, ANY_NAME)):
            return True
        is_import = self._in_statement(self.import_lines, line)
        errors = IMPORT_ERRORS if is_import else {"AttributeError"}
        return any(
            handler.errors & errors
            or (with_catch_all and handler.errors & ANY_ERROR and not handler.is_around_a_job)
            for handler in self.handlers_at(line)
        )

    def handlers_at(self, line: int) -> List[Handler]:
        return [handler for handler in self.handlers if line in handler.lines]

    def references(self) -> List[Reference]:
        return [reference for scope in self.scopes.values() for reference in scope.references]

    def scopes_within(self, name: str) -> List[Scope]:
        """A function or class, and all that is defined inside it."""
        return [scope for key, scope in self.scopes.items() if f"{key}.".startswith(f"{name}.")]

    def provided(self) -> Set[str]:
        """The uses that the file makes work by itself, by an assignment or a definition."""
        return self.assigned | {f".{name.rpartition('.')[2]}()" for name in self.scopes}

    def statement_at(self, line: int) -> int:
        return bisect.bisect(self.statement_starts, line)

    def _in_statement(self, lines: Optional[List[int]], line: int) -> bool:
        return self.statement_at(line) in map(self.statement_at, lines or ())
