"""Which lines of a program are sure to run, and which only may.

A function is sure to run if sure code calls it outside any branch. What object a method is called
on is seldom known, so a method is sure once sure code makes its class and calls its name.
"""

import collections
from typing import Callable, Dict, Iterable, Iterator, List, Set, Tuple

from .. import installed, needs
from ..program import Program, Start, Target
from ..reach import Reach
from ..source import ANY_ERROR, MAIN, TOP, Context, Reference

_Place = Tuple[str, str]  # a file, and the name of a scope in it

_CALLED_ON_ANY_OBJECT = ("__init__", "__call__", "build", "call")
# A branch that tests one of these is there for another Python or another system.
_TESTS_OF_THE_MACHINE = ("os.name", "platform.", "six.PY", "sys.platform", "sys.version_info")


class Course:
    def __init__(self, program: Program, possible: Iterable[_Place], sure: Set[_Place]) -> None:
        self._program = program
        self._sure = sure
        self.scopes: Dict[str, Set[str]] = collections.defaultdict(set)
        """For each file, the scopes that may run."""
        for file, name in possible:
            self.scopes[file].add(name)

    def references(self, file: str) -> Iterator[Reference]:
        """The imports and names that may run, except behind a guard or a test of the machine."""
        for name, scope in self._program.source(file).scopes.items():
            if name in self.scopes[file]:
                every = (*scope.imports, *scope.references)
                yield from (each for each in every if not _has_another_way(each.context))

    def may_run(self, file: str, line: int) -> bool:
        source = self._program.source(file)
        is_reached = source.scope_at(line) in self.scopes.get(file, ())
        return is_reached and not _has_another_way(source.context_at(line))

    def is_loaded(self, file: str) -> bool:
        return (file, TOP) in self._sure

    def is_sure(self, file: str, line: int) -> bool:
        """Whether the line runs whatever the arguments are, and an error there ends the program."""
        source = self._program.source(file)
        is_caught = any(
            each.goes_on and each.errors & ANY_ERROR for each in source.handlers_at(line)
        )
        is_in_branch = source.context_at(line).is_conditional
        return (file, source.scope_at(line)) in self._sure and not (is_caught or is_in_branch)


def of_program(start: Start) -> Course:
    program, entry, _ = start
    follows = installed.follower(program, entry)
    sure = _SureWalk(program, follows).walk(entry)
    reached = Reach(program, follows, matters=lambda _: True).walk(entry)
    loaded_by_name = _all_but_main(program, needs.files_loaded_by_name(start))
    return Course(program, [*reached, *sure, *loaded_by_name], sure)


def of_the_rest(program: Program, files: Iterable[str], courses: Iterable[Course]) -> Course:
    """What none of these courses reaches. If it is a library, its users may call it."""
    reached = {
        (file, name) for each in courses for file in each.scopes for name in each.scopes[file]
    }
    rest = (place for place in _all_but_main(program, files) if place not in reached)
    return Course(program, rest, sure=set())


def _all_but_main(program: Program, files: Iterable[str]) -> List[_Place]:
    return [(file, name) for file in files for name in program.source(file).scopes if name != MAIN]


def _has_another_way(context: Context) -> bool:
    tests_the_machine = any(path.startswith(_TESTS_OF_THE_MACHINE) for path in context.conditions)
    return context.is_guarded or tests_the_machine


class _SureWalk:
    def __init__(self, program: Program, follows: Callable[[str], bool]) -> None:
        self._program = program
        self._follows = follows
        self._sure: Set[_Place] = set()
        self._unread: List[_Place] = []
        self._classes: Set[_Place] = set()
        self._methods = set(_CALLED_ON_ANY_OBJECT)

    def walk(self, entry: str) -> Set[_Place]:
        self._add(entry, TOP)
        self._add(entry, MAIN)
        while self._unread:
            while self._unread:
                self._read(entry, *self._unread.pop())
            for made in self._classes:
                self._add_methods(made)
        return self._sure

    def _add(self, file: str, name: str) -> None:
        if (file, name) not in self._sure and name in self._program.source(file).scopes:
            self._sure.add((file, name))
            self._unread.append((file, name))

    def _read(self, entry: str, file: str, name: str) -> None:
        source = self._program.source(file)
        scope = source.scopes[name]
        for reference in scope.imports:
            if not (reference.context.is_conditional or reference.context.is_guarded):
                loaded = self._program.finder.locate(file, reference.path).files
                for other in filter(self._follows, loaded):
                    self._add(other, TOP)
        for child in scope.children:
            if source.scopes[child].is_class:  # The body of a class runs where it stands.
                self._add(file, child)
        for path in scope.calls:
            if path.endswith("app.run"):
                self._add(entry, "main")
            elif path.startswith(".") and path.count(".") == 1 and path[1:] not in source.globals:
                self._methods.add(path[1:])
            else:
                for home, called in self._definitions(file, path):
                    self._add(home, called)
                    if self._program.source(home).scopes[called].is_class:
                        self._classes.add((home, called))

    def _definitions(self, file: str, path: str) -> List[_Place]:
        """The one function or class that a path names. Where branches bind it, none is sure."""
        if path.startswith("builtins."):
            return []
        targets = self._program.resolve(file, path, self._follows)
        places = {(str(target.file), target.path) for target in targets if self._is_scope(target)}
        return list(places) if len(places) == 1 else []

    def _is_scope(self, target: Target) -> bool:
        file = target.file
        return bool(file and target.path and self._follows(file)) and (
            target.path in self._program.source(str(file)).scopes
        )

    def _add_methods(self, made: _Place) -> None:
        lineage, overridden = [made], set()
        for file, name in lineage:
            scope = self._program.source(file).scopes[name]
            for child in scope.children:
                word = child.rpartition(".")[2]
                if word in self._methods and word not in overridden:
                    self._add(file, child)
                    # The method of the base runs too, if this one calls it.
                    if word not in self._program.source(file).scopes[child].super_reads:
                        overridden.add(word)
            bases = (place for base in scope.bases for place in self._definitions(file, base))
            lineage += [place for place in bases if place not in lineage]
