"""A program's own files, and the modules that it imports from other packages.

The answer is the same on any machine, whatever is installed there.
"""

import collections
import functools
import os
import re
import sys
from importlib.machinery import PathFinder
from typing import Dict, Iterator, List, NamedTuple, Optional, Sequence, Set, Tuple

from ...environment import well_known
from .files import files_below, files_of, is_repository
from .program import Program
from .reading import UNREADABLE, Vocabulary
from .source import MAIN, TOP

# Only other versions of Python, or other systems, have these.
_STANDARD_ELSEWHERE = """
    BaseHTTPServer ConfigParser HTMLParser Queue SocketServer StringIO Tkinter __builtin__ __main__
    aifc asynchat asyncore audioop cPickle cStringIO cgi cgitb chunk commands contextvars cookielib
    copy_reg crypt dataclasses distutils exceptions fcntl formatter graphlib grp httplib imghdr imp
    lib2to3 md5 msvcrt nntplib parser pipes pwd resource sets smtpd sndhdr sunau symbol telnetlib
    termios thread tkinter tomllib urllib2 urlparse uu winreg winsound xdrlib xmlrpclib zoneinfo
""".split()
_COMPUTED_IMPORT = re.compile(r"""\b(import_module|__import__)\((?!\s*['"][\w.]+['"]\s*[,)])""")
_MAX_FILES_OF_COMPUTED_IMPORTS = 400


class Import(NamedTuple):
    module: str
    """As it is first imported, such as `sklearn.svm.SVC`."""
    package: Optional[str]
    """The well-known package that brings it."""
    file: str
    line: int
    """0 in a file that does not parse."""
    is_needed: bool
    """Whether the program cannot start without it. Imports in functions and branches are not."""
    is_guarded: bool
    """Whether the program goes on if it is missing, or may never load its file."""

    @property
    def name(self) -> str:
        return self.module.partition(".")[0]


class Imports(NamedTuple):
    files: List[str]
    """The program's own files, the entry first."""
    outside: List[Import]
    """One for each package, or for each module that has no well-known package."""
    folders: List[str]
    """Those of its own packages that are not on Python's path, unless it puts them there."""


class _Use(NamedTuple):
    is_needed: bool
    is_guarded: bool

    def within(self, outer: "_Use") -> "_Use":
        return _Use(self.is_needed and outer.is_needed, self.is_guarded or outer.is_guarded)


_NEEDED = _Use(is_needed=True, is_guarded=False)
_POSSIBLE = _Use(is_needed=False, is_guarded=True)


def of_program(entry: str, roots: Sequence[str], project: Sequence[str] = ()) -> Imports:
    """Follow the imports from a script or notebook through the program's own files.

    Args:
        entry: An absolute path.
        roots: The folders on Python's path that are the program's, such as the script's.
        project: Further folders that it may put there, from the nearest to the project's top.
    """
    reader = Program([], Vocabulary((), ()), frozenset(), is_old=lambda _: False)
    own = OwnModules(roots, project)
    seen: Dict[str, Set[_Use]] = collections.defaultdict(set)
    outside: Dict[str, Import] = {}
    queue = [(entry, _NEEDED)]
    for file, outer in queue:
        if outer in seen[file] or _NEEDED in seen[file]:
            continue
        seen[file].add(outer)
        for module, line, inner in _imports_in(reader, file):
            use = inner.within(outer)
            files = own.files(module, file)
            queue += [(each, use) for each in files or ()]
            package = well_known.package_of(module)
            # A skim finds words in comments too, so only a well-known name counts.
            if files is None and not is_standard(module) and (package or line):
                new = Import(module, package, file, line, use.is_needed, use.is_guarded)
                key = package or new.name
                outside[key] = max(outside.get(key, new), new, key=_weight)
        if _COMPUTED_IMPORT.search(reader.skim(file).text):
            nearby = files_of(os.path.dirname(file), _MAX_FILES_OF_COMPUTED_IMPORTS)
            queue += [(each, _POSSIBLE) for each in nearby or ()]
    return Imports(list(seen), list(outside.values()), own.further_folders)


def is_standard(module: str) -> bool:
    """Whether the standard library has it, in some version of Python."""
    name = module.partition(".")[0]
    if name in _STANDARD_ELSEWHERE or name in sys.builtin_module_names:
        return True
    if sys.version_info >= (3, 10):  # novermin
        return name in sys.stdlib_module_names
    library = os.path.dirname(os.__file__)
    folders = [library, os.path.join(library, "lib-dynload"), os.path.join(sys.base_prefix, "DLLs")]
    return name != "test" and _is_module_in(name, folders)


def _weight(each: Import) -> Tuple[bool, bool]:
    return each.is_needed, not each.is_guarded


def _imports_in(reader: Program, file: str) -> Iterator[Tuple[str, int, _Use]]:
    try:
        scopes = reader.read(file).scopes
    except UNREADABLE:  # It may parse on an older Python, where `async` is no keyword.
        yield from ((path, 0, _Use(False, False)) for path in reader.skim(file).imports)
        return
    for name, scope in scopes.items():
        for path, line, context, *_ in scope.imports:
            is_needed = name in (TOP, MAIN) and not (context.is_conditional or context.is_guarded)
            yield path, line, _Use(is_needed, context.is_guarded)


class OwnModules:
    """Finds modules among the project's files alone."""

    def __init__(self, roots: Sequence[str], project: Sequence[str]) -> None:
        self._roots = list(roots)
        self._project = list(project)
        self._home = functools.lru_cache(maxsize=None)(self._find_home)
        self.all_folders = functools.lru_cache(maxsize=None)(self._list_folders)
        self.further_folders: List[str] = []

    def files(self, module: str, importer: str) -> Optional[List[str]]:
        """The files that importing it runs, or None if it is not the project's."""
        names = list(filter(None, module.split(".")))
        levels = len(module) - len(module.lstrip("."))
        if levels:
            place: Optional[str] = os.path.normpath(os.path.join(importer, *[os.pardir] * levels))
            candidates = [os.path.join(str(place), "__init__.py")]
        else:
            place, candidates = self._home(tuple(names[:2]), os.path.dirname(importer)), []
        if place is None:
            return None
        for name in names:
            place = os.path.join(place, name)
            candidates += [os.path.join(place, "__init__.py"), f"{place}.py"]
        return list(filter(os.path.isfile, candidates))

    def _find_home(self, names: Tuple[str, ...], beside: str) -> Optional[str]:
        """The folder that holds a module, given the first two of its names."""
        name = names[0]
        on_path = next((root for root in self._roots if _is_module_in(name, [root])), None)
        if on_path or is_standard(name) or name in ("keras", "tensorflow"):
            return on_path
        above = [*self._project, *(os.path.join(folder, "src") for folder in self._project)]
        is_well_known = well_known.package_of(".".join(names))
        has = (
            functools.partial(_surely_holds, names)
            if is_well_known
            else functools.partial(_holds, name)
        )
        home = next(filter(has, [*self._roots, beside, *above]), None)
        if home in above and home not in [*self._roots, *self.further_folders]:
            self.further_folders.append(str(home))
        return home if home or is_well_known else next(filter(has, self.all_folders()), None)

    def _list_folders(self) -> List[str]:
        # Without a repository, the top may be the user's home.
        tops = filter(is_repository, self._project[-1:])
        files = (file for top in tops for file in files_below(top, [".py"]))
        return sorted(set(map(os.path.dirname, files)))


def _is_module_in(name: str, folders: List[str]) -> bool:
    spec = PathFinder.find_spec(name, folders)
    return spec is not None and spec.has_location


def _holds(name: str, folder: str) -> bool:
    """Also true of a folder of modules that has no `__init__.py`."""
    path = os.path.join(folder, name)
    return os.path.isfile(f"{path}.py") or any(files_below(path, [".py"]))


def _surely_holds(names: Tuple[str, ...], folder: str) -> bool:
    """A tutorial may name a script or a folder after the library that it imports."""
    inside = ["__init__.py", *(f"{name}.py" for name in names[1:])]
    return any(os.path.isfile(os.path.join(folder, names[0], each)) for each in inside)
