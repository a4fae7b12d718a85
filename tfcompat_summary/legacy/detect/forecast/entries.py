"""The files with which a project is started, and how Python is told to start each."""

import os
from typing import Dict, Iterable, Iterator, List, NamedTuple, Optional, Set

from .. import whole_notebook
from ..files import Finder, is_repository, package_of
from ..program import Program, Start
from ..source import MAIN, TOP

PACKAGE_FILE = "__init__.py"
CONFTEST = "conftest.py"

FOR_TOOLS = ("conf.py", "noxfile.py", "setup.py")


class Entry(NamedTuple):
    start: Start
    module: Optional[str]
    """Its name for `python -m`, if it cannot be started as a file."""

    @property
    def file(self) -> str:
        return self.start.entry

    @property
    def is_package(self) -> bool:
        """A package is imported, and not started."""
        return os.path.basename(self.file) == PACKAGE_FILE


class Project:
    def __init__(self, program: Program, files: Iterable[str]) -> None:
        self._program = program
        self._by_root: Dict[str, Program] = {}
        self.files = list(map(os.path.abspath, files))

    def entry(self, file: str) -> Entry:
        package = next((x for x in _packages_of(file) if self._needs_its_package(file, x)), None)
        if package is None:
            return Entry(self.start(file, os.path.dirname(os.path.realpath(file))), None)
        root = os.path.dirname(package)
        names = os.path.relpath(os.path.splitext(file)[0], root).split(os.sep)
        module = ".".join(name for name in names if name not in ("__init__", "__main__"))
        return Entry(self.start(file, root), module)

    def start(self, file: str, root: str) -> Start:
        if root not in self._by_root:
            self._by_root[root] = self._program.with_root(root)
        return Start(self._by_root[root], file, root)

    def entries_at(self, path: str) -> List[Entry]:
        """The file that is named; or a folder's scripts, notebooks and outermost packages."""
        if not os.path.isdir(path):
            return [self.entry(os.path.abspath(path))]
        folder, imported = os.path.abspath(path), self.imported()
        return [self.entry(file) for file in self.files if self._is_entry(file, folder, imported)]

    def imported(self) -> Set[str]:
        """The files that another one imports, other than a test."""
        return {
            other
            for file in self.files
            if not self.has_tests(file)
            for scope in self._program.source(file).scopes.values()
            for reference in scope.imports
            for other in self._finder_for(file).locate(file, reference.path).files
            if other != file
        }

    def has_tests(self, file: str) -> bool:
        return bool(self._program.tests_in(file))

    def root_for_importing(self, file: str) -> str:
        package = package_of(file)
        return package if is_repository(package) else os.path.dirname(package)

    def _finder_for(self, file: str) -> Finder:
        return self.start(file, self.root_for_importing(file)).program.finder

    def _is_entry(self, file: str, folder: str, imported: Set[str]) -> bool:
        source = self._program.source(file)
        name, package = os.path.basename(file), package_of(file)
        if name == PACKAGE_FILE:
            return os.path.dirname(file) == package and bool(source.scopes[TOP].imports)
        if name in (CONFTEST, *FOR_TOOLS) or self.has_tests(file):
            return False
        if MAIN in source.scopes or name == "__main__.py" or whole_notebook.is_notebook(file):
            return True
        # Many scripts have no test for `__main__`. Many repositories have an unused `__init__.py`.
        is_loose = package == file or os.path.dirname(file) == folder
        does_something = source.scopes[TOP].calls or file in self._program.errors
        return bool(is_loose and does_something) and file not in imported

    def _needs_its_package(self, file: str, package: str) -> bool:
        if whole_notebook.is_notebook(file):
            return False
        if os.path.basename(file) in (PACKAGE_FILE, "__main__.py"):
            return True
        name = os.path.basename(package)
        scopes = self._program.source(file).scopes
        paths = [each.path for key in scopes.keys() & {TOP, MAIN} for each in scopes[key].imports]
        finder = self.start(file, os.path.dirname(file)).program.finder
        is_out_of_reach = finder.top_level(name) != package and not changes_path(
            self._program, file
        )
        tops = {path.partition(".")[0] for path in paths}
        return "" in tops or (name in tops and is_out_of_reach and not is_repository(package))


def _packages_of(file: str) -> Iterator[str]:
    """The file's package, then those above it. A package's folders need no `__init__.py`."""
    if package_of(file) != file:
        yield package_of(file)
    folder = os.path.dirname(package_of(file))
    while os.path.basename(folder).isidentifier() and not is_repository(folder):
        if os.path.exists(os.path.join(folder, PACKAGE_FILE)):
            yield package_of(folder)
        folder = os.path.dirname(folder)


def changes_path(program: Program, file: str) -> bool:
    changes = ("os.chdir", "site.addsitedir", "sys.path")
    return any(each.path.startswith(changes) for each in program.source(file).references())
