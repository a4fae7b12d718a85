"""The environments in the cache folder.

py37-tf1.15/<key>/        an environment, which is whole once it has its label
py37-tf1.15/downloads/    uv's cache, whose files the cell's environments share by hard links
pythons/3.7/              a Python from conda-forge
locks/
"""

import contextlib
import os
import re
import shutil
import sys
from pathlib import Path
from typing import Callable, Dict, Iterator, List, Mapping, NamedTuple

from ..environment.cells import Cell

CACHE_VARIABLE = "TFCOMPAT_SUMMARY_CACHE"
_LABEL = "tfcompat-summary.txt"

Report = Callable[[str], None]
"""Takes a line of progress."""


class Environment(NamedTuple):
    cell: Cell
    folder: Path

    @property
    def python(self) -> str:
        return str(self.folder / "bin" / "python")

    def is_ready(self) -> bool:
        """Whether it was finished, and the Python that it links to is still there."""
        return (self.folder / _LABEL).exists() and os.path.exists(self.python)

    def mark_ready(self, description: str) -> None:
        (self.folder / _LABEL).write_bytes(os.fsencode(description))

    def description(self) -> str:
        return os.fsdecode((self.folder / _LABEL).read_bytes())

    def activated(self, variables: Mapping[str, str]) -> Dict[str, str]:
        """`variables` as the environment's activate script would leave them."""
        path = os.pathsep.join([str(self.folder / "bin"), variables.get("PATH", os.defpath)])
        kept = {name: value for name, value in variables.items() if name != "PYTHONHOME"}
        return {**kept, "PATH": path, "VIRTUAL_ENV": str(self.folder)}

    def check_has(self, program: str) -> None:
        """Refuse another environment's Python program, which would use another TensorFlow."""
        path = shutil.which(program, path=self.activated(os.environ)["PATH"])
        if path is None or os.sep in program or Path(path).parent == self.folder / "bin":
            return
        with contextlib.suppress(PermissionError), open(path, "rb") as file:
            if re.match(rb"#!.*python|#!(?s:.*)/pyenv\"? exec", file.read(1000)):
                raise FileNotFoundError(
                    f"{program} is not in the environment, and {path} would run on another "
                    "Python; add its package with --with, or give that path if you mean it"
                )


def cache_folder() -> Path:
    chosen = os.environ.get(CACHE_VARIABLE)
    default = os.path.join(os.environ.get("XDG_CACHE_HOME") or "~/.cache", "tfcompat-summary")
    return Path(os.path.abspath(os.path.expanduser(chosen or default)))


def cell_folder(cell: Cell) -> Path:
    return cache_folder() / cell.name


def environments(cell: Cell) -> List[Environment]:
    labels = sorted(cell_folder(cell).glob(f"*/{_LABEL}"))
    return [Environment(cell, label.parent) for label in labels]


def size(folder: Path) -> int:
    """The bytes in its files, of which those with several names count once."""
    paths = (os.path.join(parent, name) for parent, _, names in os.walk(folder) for name in names)
    return sum({status.st_ino: status.st_size for status in map(os.lstat, paths)}.values())


def discard(environment: Environment) -> None:
    """Remove it, and with the cell's last one the downloads too. The caller holds the lock."""
    with contextlib.suppress(FileNotFoundError):  # A removal that is cut short must not look whole.
        (environment.folder / _LABEL).unlink()
    others_remain = environments(environment.cell)
    doomed = environment.folder if others_remain else cell_folder(environment.cell)
    if doomed.exists():
        shutil.rmtree(doomed)


def remove(cell: Cell, report: Report) -> None:
    """Remove all that the cache holds of a cell."""
    with locked(cell.name, report):
        for environment in [*environments(cell), Environment(cell, cell_folder(cell))]:
            discard(environment)


@contextlib.contextmanager
def locked(name: str, report: Report) -> Iterator[None]:
    """Wait until no other process or thread changes the thing of this name."""
    if sys.platform == "win32":
        raise OSError("the TensorFlow environments are for Linux; on Windows, use WSL")
    import fcntl

    folder = cache_folder() / "locks"
    folder.mkdir(parents=True, exist_ok=True)
    with open(folder / name, "w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            report(f"waiting for another process that works on {name}")
            fcntl.flock(lock, fcntl.LOCK_EX)
        yield
