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
    """Whether the guard is plainly about a library's version, and so covers what is called here."""
    conditions: FrozenSet[str] = frozenset()
    """The imported names that its branches test. Another file may show them to be version tests."""


class Reference(NamedTuple):
    path: str
    line: int
    context: Context
    marks: Tuple[str, ...] = ()
    """If it is called, what tells its arguments: `keyword=`, and `*.ending` for a file."""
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
    is_long: bool
    """Whether the block has too many statements to be there for the sake of one name."""
    scope: str = TOP
    """A function that is only defined within the block runs outside it."""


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
        self.calls: Set[str] = set()
        """The paths that it calls outside any branch, and `.name` for a method of any object."""
        self.own_reads: Set[str] = set()
        """The attributes of `self` that it reads with no guard."""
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
        self.statements: List[Tuple[int, str]] = []
        """The first line of each statement, with the name of its scope; in order."""
        self.contexts: Dict[int, Context] = {}
        """By the first line of each statement."""
        self.lookups: Dict[str, List[int]] = collections.defaultdict(list)
        """The lines at which each name is imported, or looked up on any object."""
        self.tests: Dict[str, List[int]] = collections.defaultdict(list)
        """The lines at which `hasattr` or its kin ask for each name."""
        self.import_lines: List[int] = []

    def spells(self, name: str, line: int) -> bool:
        """Whether the statement at this line looks up or imports `name`."""
        return self._in_statement(self.lookups.get(name), line)

    def can_do_without(self, name: str, line: int, with_catch_all: bool = True) -> bool:
        """Whether the statement at this line tests for `name`, or goes on if it is missing."""
        tests_any = self._in_statement(self.tests.get(ANY_NAME), line)
        if self._in_statement(self.tests.get(name), line) or (
            tests_any and not self.spells(name, line)
        ):
            return True
        errors = (
            IMPORT_ERRORS if self._in_statement(self.import_lines, line) else {"AttributeError"}
        )
        return any(
            handler.errors & errors
            or (with_catch_all and handler.errors & ANY_ERROR and not handler.is_long)
            for handler in self.handlers_at(line)
            if handler.goes_on
        )

    def handlers_at(self, line: int) -> List[Handler]:
        scope = self.scope_at(line)
        return [each for each in self.handlers if line in each.lines and each.scope == scope]

    def scope_at(self, line: int) -> str:
        return self.statements[self.statement_at(line) - 1][1] if self.statements else TOP

    def context_at(self, line: int) -> Context:
        first = self.statements[self.statement_at(line) - 1][0] if self.statements else 0
        return self.contexts.get(first, Context())

    def references(self) -> List[Reference]:
        return [reference for scope in self.scopes.values() for reference in scope.references]

    def scopes_within(self, name: str) -> List[Scope]:
        """A function or class, and all that is defined inside it."""
        return [scope for key, scope in self.scopes.items() if f"{key}.".startswith(f"{name}.")]

    def provided(self) -> Set[str]:
        """The uses that the file makes work by itself, by an assignment or a definition."""
        return self.assigned | {f".{name.rpartition('.')[2]}()" for name in self.scopes}

    def statement_at(self, line: int) -> int:
        return bisect.bisect_left(self.statements, (line + 1, TOP))

    def _in_statement(self, lines: Optional[List[int]], line: int) -> bool:
        return self.statement_at(line) in map(self.statement_at, lines or ())


def is_provided(use: str, provided: Set[str]) -> bool:
    """Whether a use is among those that `Source.provided` gave, or lies within one."""
    while use and use not in provided:
        use = use.rpartition(".")[0]
    return bool(use)
