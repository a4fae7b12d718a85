"""Makes an environment, and leaves nothing of it behind if that fails."""

import errno
import os
import re
from pathlib import Path
from typing import List

from ..environment.cells import Cell, matches
from ..system.cache import ReportLine
from . import installers, own_package, pythons, store
from .recipe import Recipe, is_local_folder, name_in
from .store import Environment

# Libraries ask for TensorFlow by these names, and each would overwrite the cell's own.
_TENSORFLOW_NAMES = ("tensorflow", "tensorflow-cpu", "tensorflow-gpu", "tf-nightly")
_OVERRIDES = "overrides.txt"


def provide(recipe: Recipe, report: ReportLine) -> Environment:
    """Return the environment of this recipe, and make it first if it does not exist."""
    cell = recipe.cell
    environment = recipe.environment()
    try:
        with store.locked(cell, report):
            if not environment.is_ready():  # Another process may have made it while we waited.
                _make(environment, recipe, report)
            elif recipe.project:  # The project's code may have changed since.
                _install(environment, recipe, report)
    except OSError as error:
        raise OSError(f"cannot make {cell.name}: {_cause(error, cell)}") from None
    return environment


def _make(environment: Environment, recipe: Recipe, report: ReportLine) -> None:
    _check_tensorflow_lines(recipe, report)
    installers.find_uv(report)  # If uv is missing, say so before the slow fetch of a Python.
    python = pythons.provide(recipe.cell.python, report)
    report(f"making an environment for TensorFlow {recipe.cell.tensorflow} in {environment.folder}")
    if environment.folder.exists():
        store.discard(environment)
    try:
        make_venv = ["venv", "--quiet", "--no-project", str(environment.folder)]
        _uv(environment, make_venv, report, python=str(python))
        _write_overrides(recipe, environment.folder)
        _install(environment, recipe, report)
        # Compile now, because later starts may not be allowed to write bytecode.
        (package,) = environment.folder.glob(f"lib/*/site-packages/{own_package.NAME}")
        installers.call([environment.python, "-m", "compileall", "-q", package], report)
        environment.mark_ready(recipe.description())
    except BaseException:
        store.discard(environment)
        raise


def _install(environment: Environment, recipe: Recipe, report: ReportLine) -> None:
    overrides = (environment.folder / _OVERRIDES).as_uri()  # uv would split a path at its spaces.
    # Without its own pip, `pip install` in this environment would change another environment.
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


def _uv(environment: Environment, words: List[str], report: ReportLine, python: str = "") -> None:
    """Run uv with the cell's downloads, on `python` or else on the environment's own."""
    downloads = str(store.cell_folder(environment.cell) / "downloads")
    command = [installers.find_uv(report), *words, "--python", python or environment.python]
    installers.call(command, report, {"UV_CACHE_DIR": downloads, **os.environ})


def _additions(recipe: Recipe) -> List[str]:
    """Return uv's arguments for what the user has asked for."""
    words: List[str] = []
    for package in recipe.packages:
        # The setuptools of Python 3.6 has no hook for editable installs.
        is_editable = is_local_folder(package) and recipe.cell.python != "3.6"
        words += ["--editable", package] if is_editable else [package]
    for path in recipe.requirement_files:
        words += ["--requirements", os.path.abspath(path)]
    return [*words, str(recipe.project.installable)] if recipe.project else words


def _write_overrides(recipe: Recipe, folder: Path) -> None:
    """Make any requirement for TensorFlow give the cell's, and any for us give this copy."""
    cell = recipe.cell
    names = {*_TENSORFLOW_NAMES, *map(name_in, recipe.tensorflow_lines())} - {cell.distribution}
    # An override would drop the extras that a requirement asks for.
    extras = re.findall(r"(?im)^tfcompat[-_.]summary *\[(.+?)\]", "\n".join(recipe.lines()))
    lines = [
        f"{own_package.NAME}[{','.join(extras)}] @ {own_package.write_wheel(folder).as_uri()}",
        f"{cell.distribution}=={cell.tensorflow}",
        # No platform has this name, so uv leaves these packages out.
        *(f"{name}; sys_platform == 'none'" for name in sorted(names)),
    ]
    (folder / _OVERRIDES).write_text("\n".join(lines), "utf-8")


def _check_tensorflow_lines(recipe: Recipe, report: ReportLine) -> None:
    """Refuse another TensorFlow version in --with. In a file or a project, only report it."""
    version = recipe.cell.tensorflow
    for line in recipe.tensorflow_lines():
        limits = re.findall(r"[<>=!~]=? *[\d.*]+", line.partition(";")[0])
        if not matches(version, ",".join(limits)):
            if line in recipe.packages:
                raise OSError(f"{line} conflicts with its TensorFlow {version}; choose with --tf")
            report(f"TensorFlow {version} takes the place of {line}")


def _cause(error: OSError, cell: Cell) -> str:
    if error.errno in (errno.ENOSPC, errno.EDQUOT):
        return installers.full_disk_message()
    if isinstance(error, installers.InstallError) and "No solution found" in error.output:
        pins = ", ".join([f"Python {cell.python}", *cell.requirements])
        return f"a requirement is not available or conflicts with the pins ({pins}); see above"
    return str(error)
