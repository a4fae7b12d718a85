"""The code that a program can reach from its first file.

A function counts once code that counts names it, through whatever imports lead there. What object
a method is called on is seldom known. So a method counts once its class does, and some code that
counts looks its name up. The same holds for the functions of a module that is passed around.
"""

import collections
import os
import re
from typing import Callable, Deque, Dict, Iterable, Iterator, List, Optional, Set, Tuple

from .program import Program, Target
from .source import ANY_NAME, MAIN, TOP, Reference, Scope

_Place = Tuple[str, str]  # a file, and the name of a scope in it

_BASES_WITHOUT_HOOKS = ("builtins.", "abc.", "collections.", "enum.", "typing.")
_MODEL_LIBRARIES = ("keras.", "tensorflow.keras.", "tf_keras.", "torch.")
# The methods that those libraries call by themselves.
_HOOKS_OF_MODELS = re.compile(
    r"_|on_|set_|get_|compute_|from_|reset_|.*_step$|(build|call|forward|result|update_state)$"
)


class Reach:
    def __init__(
        self, program: Program, follows: Callable[[str], bool], matters: Callable[[str], bool]
    ) -> None:
        """Only the files that `follows` picks are a part of it. Those that `matter` are parsed."""
        self._program = program
        self._follows = follows
        self._matters = matters
        self._reached: Set[_Place] = set()
        self._unread: Deque[_Place] = collections.deque()
        self._exposed: Set[_Place] = set()
        self._looked_up: Set[str] = set()
        self._waiting: Dict[str, List[_Place]] = collections.defaultdict(list)
        self._has_users = False
        self.optional_files: Set[str] = set()
        """The files that it imports under a guard."""

    def walk(self, entry: str, function: Optional[str] = None) -> Iterator[_Place]:
        """Each scope that the program, or one function of it, can run; the nearest first.

        The files that do not matter are left out.
        """
        if not self._matters(entry):
            return
        if function is None:
            for name in (TOP, MAIN, "main"):  # absl's `app.run()` calls `main` without naming it.
                self._queue(entry, name)
            for test in self._program.tests_in(entry):
                self._reach_definition(Target(entry, test))
            if os.path.basename(entry) == "__init__.py":
                self._reach_what_it_offers(entry)
        else:
            self._reach_definition(Target(entry, function))
        while self._unread:
            file, name = self._unread.popleft()
            if not self._matters(file):
                self._skim(file)
            elif name in self._program.source(file).scopes:
                yield file, name
                self._read(file, self._program.source(file).scopes[name])

    def _reach_what_it_offers(self, package_file: str) -> None:
        """A library's users may call its own functions, those that it imports, and any method."""
        self._has_users = True
        self._reach_definition(Target(package_file, ANY_NAME))
        for reference in self._program.source(package_file).scopes[TOP].imports:
            self._follow_reference(package_file, reference)

    def _queue(self, file: str, name: str) -> None:
        if (file, name) not in self._reached:
            self._reached.add((file, name))
            self._unread.append((file, name))

    def _skim(self, file: str) -> None:
        """The file holds nothing of interest, but it may call the methods of what it is given."""
        skim = self._program.skim(file)
        self._look_up(skim.words)
        for path in skim.imports:
            self._import(file, path)

    def _read(self, file: str, scope: Scope) -> None:
        for reference in scope.imports:
            if reference.context.is_guarded or self._program.is_version_tested(file, reference):
                self.optional_files.update(self._program.finder.locate(file, reference.path).files)
            else:
                self._import(file, reference.path)
        for reference in scope.references:
            self._follow_reference(file, reference)
        self._look_up(scope.attributes)
        for name in scope.children:
            child = self._program.source(file).scopes[name]
            if child.is_class:
                self._queue(file, name)  # The body of a class runs where it stands.
            if child.is_registered and not scope.is_class:
                self._reach_definition(Target(file, name))

    def _import(self, importer: str, path: str) -> None:
        for file in filter(self._follows, self._program.finder.locate(importer, path).files):
            self._queue(file, TOP)

    def _follow_reference(self, file: str, reference: Reference) -> None:
        is_library = reference.path.partition(".")[0] in self._program.vocabulary.libraries
        if is_library or reference.context.guards_calls:
            return
        targets = [
            t for t in self._program.resolve(file, reference.path, self._is_parsed) if t.file
        ]
        if not any(self._is_parsed(str(target.file)) and target.path for target in targets):
            self._look_up(reference.path.split(".")[1:])
        if targets and not self._program.is_version_tested(file, reference):
            for target in targets:
                self._reach_definition(target)

    def _is_parsed(self, file: str) -> bool:
        return self._follows(file) and self._matters(file)

    def _reach_definition(self, target: Target) -> None:
        """Reach what some code has named."""
        file, names = str(target.file), target.path.split(".")
        if not self._is_parsed(file):
            return
        scopes = self._program.source(file).scopes
        if target.path == ANY_NAME:
            for child in scopes[TOP].children:
                self._reach_definition(Target(file, child))
            return
        if names[0] not in scopes or not target.path:
            self._look_up(names)
            if target.path in ("", "__dict__"):
                self._expose_members(file, TOP)
            return
        depth = max(end for end in range(1, len(names) + 1) if ".".join(names[:end]) in scopes)
        name = ".".join(names[:depth])
        self._look_up(names[depth:])
        for place in (name.rpartition(".")[0], name):
            if place and scopes[place].is_class:
                self._expose_members(file, place)
        self._queue(file, name)

    def _expose_members(self, file: str, name: str) -> None:
        """Let the members of a class or a module be reached by their bare names."""
        if (file, name) in self._exposed:
            return
        self._exposed.add((file, name))
        scopes = self._program.source(file).scopes
        is_hook = self._hooks_of(file, scopes[name])
        for child in scopes[name].children:
            word = child.rpartition(".")[2]
            is_implicit = word.startswith("__") or scopes[child].is_registered or is_hook(word)
            if is_implicit or self._has_users or word in self._looked_up:
                self._reach_definition(Target(file, child))
            else:
                self._waiting[word].append((file, child))

    def _hooks_of(self, file: str, scope: Scope) -> Callable[[str], object]:
        """Tells which methods of a class may be called by a base that we do not read."""
        bases = self._unread_bases(file, scope, set())
        if all(base.startswith(_MODEL_LIBRARIES) for base in bases):
            return _HOOKS_OF_MODELS.match if bases else lambda _: False
        return lambda _: True

    def _unread_bases(self, file: str, scope: Scope, seen: Set[Target]) -> List[str]:
        bases = []
        for base in scope.bases:
            if base.startswith(_BASES_WITHOUT_HOOKS):
                continue
            for target in self._program.resolve(file, base, self._follows) or [Target(None, base)]:
                home = target.file if target.file and self._follows(target.file) else None
                parent = home and self._program.source(home).scopes.get(target.path)
                if not (home and parent):
                    bases.append(target.path)
                elif target not in seen:
                    bases += self._unread_bases(home, parent, seen | {target})
        return bases

    def _look_up(self, words: Iterable[str]) -> None:
        for word in words:
            self._looked_up.add(word)
            for file, name in self._waiting.pop(word, ()):
                self._reach_definition(Target(file, name))
