"""A set of source files, with the names followed from one file into another."""

import fnmatch
import functools
import os
from typing import Callable, Dict, FrozenSet, Iterator, List, NamedTuple, Optional, Sequence, Set

from ...environment.optional import is_installed_file
from . import notebooks, whole_notebook
from .files import Finder, encoding_of, package_of
from .namespace import is_named, join
from .reading import UNREADABLE, Vocabulary, read
from .skimming import Skim, skim
from .source import HERE, VERSION_TEST, Reference, Scope, Source


class Target(NamedTuple):
    """What a path leads to."""

    file: Optional[str]
    """None for a library."""
    path: str
    """The library's full name, or the dotted name within the file; "" for the module itself."""


class Use(NamedTuple):
    """A name of a library, or a sign, in a file. Its text is spelled in one of these ways:

    package.module.name              a name, or an import of it
    package.function(keyword=)       a call with that keyword
    package.function(*.ending)       a call whose first argument is such a file
    .method()                        a call of a method, on an object of unknown type
    .method(keyword=)                such a call with a keyword, or with a file as above
    keyword='text'                   any call that gives the keyword this string, or a list with it
    'text'  and  ['text']            a string, and a string that is used as a key
    name['text']                     a key that is read from a variable or attribute of that name
    """

    text: str
    file: str
    line: int
    is_guarded: bool
    is_conditional: bool


class Program:
    def __init__(
        self,
        roots: Sequence[str],
        vocabulary: Vocabulary,
        telling_words: FrozenSet[str],
        is_old: Callable[[str], bool],
    ) -> None:
        """A name that `is_old` has one of `telling_words`, so others need not be followed."""
        self.finder = Finder(roots, vocabulary.libraries)
        self.vocabulary = vocabulary
        self._telling_words = telling_words
        self._is_old = is_old
        self._sources: Dict[str, Source] = {}
        self.errors: Dict[str, Exception] = {}
        """Why `source` found a file empty."""
        self.notebook = functools.lru_cache(maxsize=None)(notebooks.read)
        self.skim = functools.lru_cache(maxsize=None)(self._skim)
        self.all_uses = functools.lru_cache(maxsize=None)(self._all_uses)
        self.imported_by = functools.lru_cache(maxsize=None)(self._imported_by)

    def read(self, file: str) -> Source:
        """Raises one of UNREADABLE for a file that is not Python 3."""
        if file not in self._sources:
            self._sources[file] = read(self._bytes_of(file), file, self.vocabulary)
        return self._sources[file]

    def source(self, file: str) -> Source:
        """As `read`, but a file that does not parse is empty. Python will report it, if it runs."""
        try:
            return self.read(file)
        except UNREADABLE as error:
            self.errors[file] = error
            return self._sources.setdefault(file, Source())

    def text(self, file: str) -> str:
        """The code of a file that parses."""
        data = self._bytes_of(file)
        return data.decode(encoding_of(data), "replace")

    def tests_in(self, file: str) -> List[str]:
        """The functions and methods that pytest would call."""
        name = os.path.basename(file)
        if not (fnmatch.fnmatch(name, "test_*.py") or name.endswith("_test.py")):
            return []
        return [x for x in self.source(file).scopes if x.rpartition(".")[2].startswith("test")]

    def with_root(self, root: str) -> "Program":
        """The reader for a program that starts in another folder. No file is read twice."""
        other = Program([root], self.vocabulary, self._telling_words, self._is_old)
        for shared in ("_sources", "errors", "notebook", "skim"):
            setattr(other, shared, getattr(self, shared))
        return other

    def _bytes_of(self, file: str) -> bytes:
        if whole_notebook.is_notebook(file):
            return self.notebook(file).script.encode(errors="replace")
        with open(file, "rb") as opened:
            return opened.read()

    def _skim(self, file: str) -> Skim:
        try:
            return skim(self._bytes_of(file))
        except UNREADABLE:
            return skim(b"")

    def _imported_by(self, file: str) -> Set[str]:
        """The files that a file may import, judged without parsing it."""
        locations = (self.finder.locate(file, path) for path in self.skim(file).imports)
        return {other for location in locations for other in location.files}

    def resolve(self, file: str, path: str, opens: Callable[[str], bool]) -> List[Target]:
        """Follow a path through the aliases of those files that `opens` picks."""
        targets: List[Target] = []
        seen: Set[Target] = set()
        # Each file's alias is followed once, because files may import from each other.
        waiting = [(file, path)]
        while waiting:
            file, path = waiting.pop()
            if path.partition(".")[0] in self.vocabulary.libraries or not is_named(path):
                targets.append(Target(file, "") if path == HERE else Target(None, path))
            elif path.startswith(HERE):
                targets.append(Target(file, path[len(HERE) + 1 :]))
            else:
                files, names = self.finder.locate(file, path)
                module = files[-1] if files else None
                paths = []
                if module and names and opens(module) and Target(module, names[0]) not in seen:
                    seen.add(Target(module, names[0]))
                    paths = self._expand(self.source(module), names)
                    waiting += [(module, each) for each in paths]
                if module and not paths:
                    targets.append(Target(module, ".".join(names)))
        return targets

    def _expand(self, source: Source, names: List[str]) -> List[str]:
        first, *rest = names
        starts = source.globals.get(first) or [join(m, first) for m in source.star_imports]
        return [".".join([start, *rest]) if is_named(start) else start for start in starts]

    def uses(self, file: str, scope: Scope) -> Iterator[Use]:
        """The libraries' names and the signs in one scope."""
        for reference in scope.signs:
            yield self._use(reference.path, file, reference)
        for reference in scope.references:
            if reference.is_variable and not reference.marks:
                continue
            for name in self._library_names(file, reference):
                if not reference.is_variable:
                    yield self._use(name, file, reference)
                calls = (f"{name}({mark})" for mark in reference.marks)
                signs = (call for call in calls if call in self.vocabulary.signs)
                yield from (self._use(sign, file, reference) for sign in signs)

    def _all_uses(self, file: str) -> List[Use]:
        scopes = self.source(file).scopes.values()
        uses = [use for scope in scopes for use in self.uses(file, scope)]
        return sorted(uses, key=lambda use: use.line)

    def _library_names(self, file: str, reference: Reference) -> List[str]:
        if reference.path.partition(".")[0] in self.vocabulary.libraries:
            return [reference.path]
        words = (*reference.path.split("."), *(mark[:-1] for mark in reference.marks))
        if reference.path.startswith(HERE) or self._telling_words.isdisjoint(words):
            return []
        targets = self._resolve_nearby(file, reference.path)
        return [path for home, path in targets if home is None and is_named(path)]

    def _resolve_nearby(self, file: str, path: str) -> List[Target]:
        """A program's own files pass libraries on to each other, and so do those of a package."""
        words = path.split(".")

        def opens(other: str) -> bool:
            is_near = not is_installed_file(other) or package_of(other) == package_of(file)
            return is_near and self._may_pass_on(other, words)

        return self.resolve(file, path, opens)

    def _may_pass_on(self, file: str, words: List[str]) -> bool:
        """Whether a path into this file may lead on to a library, judged without parsing it."""
        skim = self.skim(file)
        is_own_function = f"\ndef {words[-1]}(" in skim.text
        if is_own_function and words[-2:-1] == [os.path.basename(file)[: -len(".py")]]:
            return False
        if "np" in words or "numpy" in words:
            return True
        # A module of data imports numpy at most, and can take seconds to parse.
        modules = (path for path in skim.imports if not path.startswith("numpy"))
        return any(
            path.partition(".")[0] in self.vocabulary.libraries
            or self.finder.locate(file, path).files
            for path in modules
        )

    def _use(self, text: str, file: str, reference: Reference) -> Use:
        context = reference.context
        is_guarded = context.is_guarded
        if not is_guarded and self._is_old(text):
            # After `try: from tensorflow.contrib import slim`, each use of `slim` is optional too.
            is_optional = self._is_old(reference.optional_import)
            is_guarded = is_optional or self.is_version_tested(file, reference)
        return Use(text, file, reference.line, is_guarded, context.is_conditional)

    def is_version_tested(self, file: str, reference: Reference) -> bool:
        """Whether it stands behind a version test that another file has made."""
        return any(
            Target(None, VERSION_TEST) in self._resolve_nearby(file, path)
            for path in reference.context.conditions
        )


class Start(NamedTuple):
    """Where a program begins."""

    program: Program
    entry: str
    root: str
    """The folder that Python puts on its path."""
