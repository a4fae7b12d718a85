"""Builds the user's project once for all cells."""

import re
import sys
from pathlib import Path
from typing import List, NamedTuple

from ..environment.cells import CELLS
from ..system.cache import ReportLine
from . import installers, pythons


class Project(NamedTuple):
    folder: Path
    installable: Path
    """A wheel that fits every Python. Failing that, the folder, which each cell then builds."""
    requirements: List[str]


def is_project(folder: Path) -> bool:
    """Whether there is something to install. A pyproject.toml may hold only settings of tools."""
    settings = folder / "pyproject.toml"
    text = settings.read_text("utf-8", errors="replace") if settings.exists() else ""
    declares_package = re.search(r"(?m)^\s*\[(project|build-system|tool\.poetry)\]", text)
    return bool(declares_package) or (folder / "setup.py").exists()


def build(folder: Path, destination: Path, report: ReportLine) -> Project:
    """Build a wheel for all cells, if the project allows that."""
    import email
    import zipfile

    report(f"building {folder}")
    uv = installers.find_uv(report)
    # The setuptools of Python 3.6 cannot read a pyproject.toml, and builds an empty UNKNOWN-0.0.0.
    is_too_old = sys.version_info < (3, 7) and (folder / "pyproject.toml").exists()
    python = pythons.provide(CELLS[-1].python, report) if is_too_old else sys.executable
    command = [uv, "build", "--wheel", "--quiet", "--python", python]
    try:
        installers.call([*command, "--out-dir", destination, folder], report)
    except installers.InstallError:
        report("this Python cannot build it, so each cell will try; --no-project leaves it out")
        return Project(folder, installable=folder, requirements=[])
    (wheel,) = destination.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        (path,) = [n for n in archive.namelist() if re.fullmatch(r"[^/]+-info/METADATA", n)]
        metadata = email.message_from_string(archive.read(path).decode())
    # The requirements of the project's extras are left out.
    required = [r for r in metadata.get_all("Requires-Dist", []) if not re.search(r"extra *==", r)]
    installable = wheel if wheel.name.endswith("-none-any.whl") else folder
    return Project(folder, installable, required)
