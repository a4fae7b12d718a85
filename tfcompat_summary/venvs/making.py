"""Makes an environment, and leaves nothing of it behind if that fails."""

import contextlib
import ctypes.util
import errno
import os
import re
import sys
import tempfile
from pathlib import Path
from typing import Callable, Iterator, List, Optional, Sequence

from ..environment.cells import CELLS, Cell
from ..system.cache import ReportLine
from . import (
    fitting,
    installers,
    mended_metadata,
    own_package,
    platforms,
    pythons,
    resolving,
    store,
)
from .installers import InstallError
from .recipe import Recipe
from .resolving import NO_SOLUTION, Resolver, write_list
from .store import Environment
from .wishes import Weight, Wish

# Later releases refuse `use_2to3`, and the loose versions that old setup.py files have.
_OLD_BUILD_TOOLS = ("setuptools<58", "wheel<0.39")
_NUMPY_BEFORE_1_25 = r"numpy==1\.(1\d|2[0-4])\."
_OLD_PIP = "pip<24.1"
_LIBRARIES_OF_OPENCV = ("GL", "SM", "Xext", "Xrender", "gthread-2.0")
# A requirement that fits any cell is likely to fit one of these, and trying all would be slow.
_LANDMARKS = ("1.4", "1.8", "1.12", "1.15", "2.2", "2.4", "2.8", "2.11", "2.15", "2.19")


def provide(recipe: Recipe, report: ReportLine) -> Environment:
    """Return the environment of this recipe, and make it first if it does not exist."""
    environment = recipe.environment()
    with _explaining(recipe, report), store.locked(recipe.cell, report):
        if not environment.is_ready():  # Another process may have made it while we waited.
            _make(environment, recipe, report)
        elif recipe.project:  # The project's code may have changed since.
            _Installer(environment, recipe, report).install()
    return environment


def requirements_of(recipe: Recipe, report: ReportLine) -> List[str]:
    """Return the exact versions in a recipe's environment, without installing them."""
    environment = recipe.environment()
    if environment.is_ready():
        return environment.requirements.read_text("utf-8").splitlines()
    with _explaining(recipe, report), tempfile.TemporaryDirectory() as folder:
        passing = Environment(recipe.cell, Path(folder))
        _make_venv(passing, recipe, pythons.provide(recipe.cell.python, report), report)
        return _Installer(passing, recipe, report).resolve()


def _make(environment: Environment, recipe: Recipe, report: ReportLine) -> None:
    platforms.build_of(recipe.cell, platforms.current(), recipe.gpu)  # Refuse before any fetching.
    python = pythons.provide(recipe.cell.python, report)
    report(f"making an environment for TensorFlow {recipe.cell.tensorflow} in {environment.folder}")
    if environment.folder.exists():
        installers.wait_for_orphans(environment.folder, report)
        store.discard(environment)
    try:
        _make_venv(environment, recipe, python, report)
        _Installer(environment, recipe, report).install()
        # Compile now, because later starts may not be allowed to write bytecode.
        libraries = "Lib" if os.name == "nt" else "lib/*"
        (package,) = environment.folder.glob(f"{libraries}/site-packages/{own_package.NAME}")
        installers.call([environment.python, "-I", "-m", "compileall", "-q", package], report)
        environment.mark_ready(recipe.description())
    except BaseException:
        store.discard(environment)
        raise


def _make_venv(environment: Environment, recipe: Recipe, python: Path, report: ReportLine) -> None:
    words = ["venv", "--quiet", "--no-project", "--relocatable", "--python", python]
    variables = resolving.variables_for(recipe, environment.folder)
    installers.uv([*words, environment.folder], report, variables)


class _Installer:
    """Fills an environment. When a package does not build, it tries older build tools."""

    def __init__(self, environment: Environment, recipe: Recipe, report: ReportLine) -> None:
        self._environment = environment
        self._recipe = recipe
        self._report = report
        self._resolver = Resolver(recipe, environment.folder, report)
        self._python = ["--python", environment.python]

    def resolve(self) -> List[str]:
        return self._persist(self._resolve)

    def install(self) -> None:
        lines = self._persist(lambda options: self._install(self._resolve(options), options))
        write_list(self._environment.requirements, lines)

    def _persist(self, attempt: Callable[[List[str]], List[str]]) -> List[str]:
        hopeless = set()
        while True:
            for options in self._ways_to_build():
                try:
                    return attempt(options)
                except InstallError as error:
                    failure = error
                    if not resolving.is_failed_build(error.output) or error.is_full_disk:
                        raise
                    if resolving.failed_build(error.output) in hopeless:
                        break
            hopeless.add(resolving.failed_build(failure.output))
            if not self._resolver.do_without(failure.output):
                raise failure

    def _ways_to_build(self) -> Iterator[List[str]]:
        yield []
        self._report("a build has failed; trying again with older tools, then beside TensorFlow")
        tools = write_list(self._environment.folder / "build-tools.txt", _OLD_BUILD_TOOLS)
        yield ["--build-constraints", tools]
        # An old setup.py often imports TensorFlow or numpy, and does not declare that.
        with contextlib.suppress(InstallError):  # The next attempt then fails, and says why.
            self._install(self._resolver.resolve_tensorflow(self._python), [])
            self._uv(["pip", "install", "setuptools", "wheel"])
        yield ["--no-build-isolation"]

    def _resolve(self, options: List[str]) -> List[str]:
        lines = self._resolver.resolve([*self._python, *options])
        opencv = next((line for line in lines if line.startswith("opencv-python==")), None)
        if opencv and self._recipe.inferred and _lacks_desktop_libraries():
            self._report("OpenCV comes without its windows, whose libraries this machine lacks")
            headless = opencv.partition(".")[0].replace("==", "-headless==") + ".*"
            self._resolver.replace("opencv-python", Wish(headless, Weight.IMPORTED))
            return self._resolver.resolve([*self._python, *options])
        return lines

    def _install(self, lines: List[str], options: List[str]) -> List[str]:
        folder = self._environment.folder
        for_uv = [line for line in lines if not mended_metadata.needs_pip(line)]
        exact = write_list(folder / "resolved.txt", [*for_uv, self._resolver.own_wheel.as_uri()])
        hashes = write_list(folder / "hashes.txt", self._resolver.hashed_lines())
        # An extension that was built with a later numpy does not load in one before 1.25.
        old = [line.replace("==", "<=") for line in lines if re.match(_NUMPY_BEFORE_1_25, line)]
        options = [*options, "--build-constraints", write_list(folder / "build-numpy.txt", old)]
        self._uv(["pip", "install", "--no-deps", "-r", exact, "--constraints", hashes, *options])
        for line in filter(mended_metadata.needs_pip, lines):
            tools = [f"--with={tool}" for tool in _OLD_BUILD_TOOLS]
            install = ["install", "--no-deps", "--no-build-isolation", "--prefix", folder, line]
            self._uv(["tool", "run", *tools, "--from", _OLD_PIP], ["pip", *install])
        return lines

    def _uv(self, words: Sequence[object], command: Sequence[object] = ()) -> None:
        variables = resolving.variables_for(self._recipe, self._environment.folder)
        installers.uv([*words, *self._python, *command], self._show_progress, variables)

    def _show_progress(self, line: str) -> None:
        if line.split()[0] in ("Downloading", "Building", "Installed"):
            self._report(line)


def _lacks_desktop_libraries() -> bool:
    return sys.platform == "linux" and not all(map(ctypes.util.find_library, _LIBRARIES_OF_OPENCV))


@contextlib.contextmanager
def _explaining(recipe: Recipe, report: ReportLine) -> Iterator[None]:
    """Show the words of the installer that has failed, and raise one line with the cause."""
    try:
        yield
    except (OSError, ValueError) as error:
        for line in error.output.splitlines() if isinstance(error, InstallError) else ():
            report(f"  {line}")
        raise OSError(f"cannot make {recipe.cell.name}: {_cause(error, recipe)}") from None


def _cause(error: Exception, recipe: Recipe) -> str:
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        return installers.full_disk_message()
    if not (isinstance(error, InstallError) and NO_SOLUTION in error.output):
        return str(error)
    pins = ", ".join([f"Python {recipe.cell.python}", *recipe.cell.requirements])
    cause = f"a requirement is not available or conflicts with the pins ({pins}); see above"
    named = [fitting.cells_for(line) for line in recipe.tensorflow_lines()]
    if named and named[0] and recipe.cell not in named[0]:
        return f"{cause}. They were written for --tf {named[0][-1].release}"
    other = None if "not found in the package registry" in error.output else _cell_that_fits(recipe)
    return f"{cause}. They all fit --tf {other.release}" if other else cause


def _cell_that_fits(recipe: Recipe) -> Optional[Cell]:
    """Try other cells, the nearest first."""
    others = [*(cell for cell in CELLS if cell.release in _LANDMARKS), CELLS[-1]]
    others.sort(key=lambda cell: abs(CELLS.index(cell) - CELLS.index(recipe.cell)))
    for cell in others:
        if cell == recipe.cell:
            continue
        other = recipe._replace(cell=cell, days=())
        options = ["--python", sys.executable, "--python-version", cell.python]
        with tempfile.TemporaryDirectory() as folder, contextlib.suppress(OSError, ValueError):
            downloads = [] if "UV_CACHE_DIR" in os.environ else ["--no-cache"]
            Resolver(other, Path(folder), lambda _: None).resolve([*options, *downloads])
            return cell
    return None
