"""The environments in the cache folder.

py37-tf1.15/<key>/        an environment; its label file is written last, and marks it as finished
py37-tf1.15/downloads/    uv's cache, whose files the cell's environments share by hard links
"""

import contextlib
import os
import re
import shutil
from pathlib import Path
from typing import ContextManager, Dict, List, Mapping, NamedTuple

from ..environment.cells import Cell
from ..system import cache
from ..system.cache import ReportLine

_LABEL = "tfcompat-summary.txt"


class Environment(NamedTuple):
    cell: Cell
    folder: Path

    @property
    def scripts(self) -> Path:
        return self.folder / ("Scripts" if os.name == "nt" else "bin")

    @property
    def python(self) -> str:
        return str(self.scripts / ("python.exe" if os.name == "nt" else "python"))

    @property
    def requirements(self) -> Path:
        """The file that lists all that is installed."""
        return self.folder / "requirements.txt"

    def is_ready(self) -> bool:
        """Whether it was finished, and the Python that it links to is still there."""
        return (self.folder / _LABEL).exists() and os.path.exists(self.python)

    def mark_ready(self, description: str) -> None:
        (self.folder / _LABEL).write_bytes(os.fsencode(description))

    def description(self) -> str:
        return os.fsdecode((self.folder / _LABEL).read_bytes())

    def activated(self, variables: Mapping[str, str]) -> Dict[str, str]:
        """Return `variables` as the environment's activate script would leave them."""
        path = os.pathsep.join([str(self.scripts), variables.get("PATH", os.defpath)])
        kept = {name: value for name, value in variables.items() if name != "PYTHONHOME"}
        foreign = self.foreign_folders(variables)
        if foreign:
            folders = variables["PYTHONPATH"].split(os.pathsep)
            kept["PYTHONPATH"] = os.pathsep.join(each for each in folders if each not in foreign)
        return {**kept, "PATH": path, "VIRTUAL_ENV": str(self.folder)}

    def foreign_folders(self, variables: Mapping[str, str]) -> List[str]:
        """Return the folders on PYTHONPATH that have packages compiled for another Python."""
        other = rf"(?m)^Tag: cp\d+-cp(?!{self.cell.python.replace('.', '')}\D)"
        return [
            folder
            for folder in filter(None, variables.get("PYTHONPATH", "").split(os.pathsep))
            if any(
                re.search(other, path.read_text("latin-1"))
                for path in Path(folder).glob("*.dist-info/WHEEL")
            )
        ]

    def refuse_foreign_script(self, program: str) -> None:
        """Raise if `program` is another environment's script, which has another TensorFlow."""
        path = shutil.which(program, path=self.activated(os.environ)["PATH"])
        if path is None or os.sep in program or Path(path).parent == self.scripts:
            return
        with contextlib.suppress(PermissionError), open(path, "rb") as file:
            # The file is a Python script, or one of pyenv's shims.
            if re.match(rb"#!.*python|#!(?s:.*)/pyenv\"? exec", file.read(1000)):
                raise FileNotFoundError(
                    f"{program} is not in the environment, and {path} would run on another "
                    "Python; add its package with --with, or give that path if you mean it"
                )


def cell_folder(cell: Cell) -> Path:
    return cache.folder() / cell.name


def environments(cell: Cell) -> List[Environment]:
    labels = sorted(cell_folder(cell).glob(f"*/{_LABEL}"))
    return [Environment(cell, label.parent) for label in labels]


def size(folder: Path) -> int:
    """Return the bytes in a folder. A file with several hard links counts once."""
    paths = (os.path.join(parent, name) for parent, _, names in os.walk(folder) for name in names)
    return sum({status.st_ino: status.st_size for status in map(os.lstat, paths)}.values())


def discard(environment: Environment) -> None:
    """Remove an environment, and the downloads if it was the cell's last. Call it in `locked`."""
    # The label goes first, so that a half-removed environment is never used.
    with contextlib.suppress(FileNotFoundError):
        (environment.folder / _LABEL).unlink()
    others_remain = environments(environment.cell)
    folder = environment.folder if others_remain else cell_folder(environment.cell)
    if folder.exists():
        shutil.rmtree(folder)


def remove(cell: Cell, report: ReportLine) -> None:
    """Remove all that the cache holds of a cell."""
    with locked(cell, report):
        for environment in environments(cell):
            discard(environment)
        if cell_folder(cell).exists():  # It held only downloads or unfinished environments.
            shutil.rmtree(cell_folder(cell))


def locked(cell: Cell, report: ReportLine) -> ContextManager[None]:
    """Keep other processes and threads from changing a cell's environments."""
    return cache.locked(cell.name, report)
