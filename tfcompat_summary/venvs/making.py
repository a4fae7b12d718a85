"""Making an environment, wholly or not at all."""

import errno
import os
import re
from pathlib import Path
from typing import List

from ..environment.cells import Cell, matches
from . import installers, own_package, pythons, store
from .recipe import Recipe, is_local_folder, name_in
from .store import Environment, Report

# Libraries ask for TensorFlow by these names, and each would overwrite the cell's files.
_TENSORFLOW_NAMES = ("tensorflow", "tensorflow-cpu", "tensorflow-gpu", "tf-nightly")
_OVERRIDES = "overrides.txt"


def provide(recipe: Recipe, report: Report) -> Environment:
    """The environment of this recipe, made now unless it is there."""
    cell, environment = recipe.cell, recipe.environment()
    try:
        with store.locked(cell.name, report):
            if not environment.is_ready():  # Another process may have made it while we waited.
                _make(environment, recipe, report)
            elif recipe.project:  # Its code may have changed.
                _install(environment, recipe, report)
    except OSError as error:
        raise OSError(f"cannot make {cell.name}: {_cause(error, cell)}") from None
    return environment


def _make(environment: Environment, recipe: Recipe, report: Report) -> None:
    _check_tensorflow_lines(recipe, report)
    installers.find_uv(report)  # This fails at once, and fetching a Python takes a while.
    python = pythons.provide(recipe.cell.python, report)
    report(f"making an environment for TensorFlow {recipe.cell.tensorflow} in {environment.folder}")
    if environment.folder.exists():
        store.discard(environment)
    try:
        _uv(environment, ["venv", "--quiet", "--no-project", environment.folder], report, python)
        _write_overrides(recipe, environment.folder)
        _install(environment, recipe, report)
        # Every start imports this package, even where Python may not write bytecode.
        (package,) = environment.folder.glob(f"lib/*/site-packages/{own_package.NAME}")
        installers.call([environment.python, "-m", "compileall", "-q", package], report)
        environment.mark_ready(recipe.description())
    except BaseException:
        store.discard(environment)
        raise


def _install(environment: Environment, recipe: Recipe, report: Report) -> None:
    overrides = (environment.folder / _OVERRIDES).as_uri()  # uv would split a path at its spaces.
    # Without a pip of its own, `pip` in the environment would change another one.
    basics = [*recipe.cell.requirements, own_package.NAME, "pip"]
    install = ["pip", "install", "--overrides", overrides, *basics]
    try:
        _uv(environment, [*install, *_additions(recipe)], report)
    except installers.InstallError as error:
        if "build backend returned an error" not in error.output:
            raise
        # An old setup.py often imports TensorFlow or numpy, and does not declare that.
        report("trying again, with TensorFlow installed before the rest is built")
        _uv(environment, [*install, "setuptools", "wheel"], report)
        _uv(environment, [*install, "--no-build-isolation", *_additions(recipe)], report)


def _uv(environment: Environment, words: List[object], report: Report, python: object = "") -> None:
    downloads = str(store.cell_folder(environment.cell) / "downloads")
    command = [installers.find_uv(report), *words, "--python", python or environment.python]
    installers.call(command, report, {"UV_CACHE_DIR": downloads, **os.environ})


def _additions(recipe: Recipe) -> List[object]:
    words: List[object] = []
    for package in recipe.packages:
        # The setuptools of Python 3.6 has no hook for editable installs.
        is_editable = is_local_folder(package) and recipe.cell.python != "3.6"
        words += ["--editable", package] if is_editable else [package]
    for path in recipe.requirement_files:
        words += ["--requirements", os.path.abspath(path)]
    return [*words, recipe.project.installable] if recipe.project else words


def _write_overrides(recipe: Recipe, folder: Path) -> None:
    """Whoever asks for TensorFlow gets the cell's, and whoever asks for us gets this copy."""
    cell = recipe.cell
    names = {*_TENSORFLOW_NAMES, *map(name_in, recipe.tensorflow_lines())} - {cell.distribution}
    # An override would drop the extras that a requirement asks for.
    extras = re.findall(r"(?im)^tfcompat[-_.]summary *\[(.+?)\]", "\n".join(recipe.lines()))
    lines = [
        f"{own_package.NAME}[{','.join(extras)}] @ {own_package.write_wheel(folder).as_uri()}",
        f"{cell.distribution}=={cell.tensorflow}",
        *(f"{name}; sys_platform == 'none'" for name in sorted(names)),
    ]
    (folder / _OVERRIDES).write_text("\n".join(lines), "utf-8")


def _check_tensorflow_lines(recipe: Recipe, report: Report) -> None:
    """A file or a project may be older than the choice of a cell, but one command must agree."""
    version = recipe.cell.tensorflow
    for line in recipe.tensorflow_lines():
        limits = re.findall(r"[<>=!~]=? *[\d.*]+", line.partition(";")[0])
        if not matches(version, ",".join(limits)):
            if line in recipe.packages:
                raise OSError(f"{line} conflicts with its TensorFlow {version}; choose with --tf")
            report(f"TensorFlow {version} takes the place of {line}")


def _cause(error: OSError, cell: Cell) -> str:
    if error.errno in (errno.ENOSPC, errno.EDQUOT):
        return installers.disk_is_full()
    if isinstance(error, installers.InstallError) and "No solution found" in error.output:
        pins = ", ".join([f"Python {cell.python}", *cell.requirements])
        return f"a requirement is not available or conflicts with the pins ({pins}); see above"
    return str(error)
