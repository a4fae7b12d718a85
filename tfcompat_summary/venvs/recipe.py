"""What goes into an environment."""

import hashlib
import os
import re
from pathlib import Path
from typing import TYPE_CHECKING, List, NamedTuple, Optional, Sequence

from ..environment.cells import Cell, select
from ..environment.detect import is_tensorflow
from . import companions, own_package, platforms, requirement_files, store
from .wishes import Weight, Wish, name_in

if TYPE_CHECKING:
    from .project import Project


class Recipe(NamedTuple):
    cell: Cell
    packages: Sequence[str] = ()
    requirement_files: Sequence[str] = ()
    project: Optional["Project"] = None
    days: Sequence[str] = ()
    """Packages are resolved as of the first. One that has no fitting release then tries the next
    day, and after the last day any release."""
    inferred: Sequence[Wish] = ()
    """What `--tf auto` has found that the program needs."""
    gpu: bool = False

    def environment(self) -> store.Environment:
        """Return its environment, whose folder is named by a hash of all that goes into it."""
        lines = sorted(self.lines())
        parts = [own_package.fingerprint(), *map(_path_and_mtime, filter(is_local, lines))]
        parts += [str(self.project.folder)] if self.project else []
        everything = (parts, lines, sorted(self.wishes()), list(self.days), self.gpu)
        key = hashlib.sha256(ascii(everything).encode()).hexdigest()[:12]
        return store.Environment(self.cell, store.cell_folder(self.cell) / key)

    def wishes(self) -> List[Wish]:
        """Return all that is asked for beyond the cell's own pins and the project."""
        typed = [Wish(package, Weight.FIRM) for package in self.packages]
        return [*typed, *self.wishes_in_files(), *self.inferred]

    def wishes_in_files(self) -> List[Wish]:
        paths = map(Path, self.requirement_files)
        return [wish for path in paths for wish in requirement_files.read(path)]

    def lines(self) -> List[str]:
        """Return every requirement beyond the cell's own."""
        of_project = self.project.requirements if self.project else ()
        return [*(wish.line for wish in self.wishes()), *of_project]

    def tensorflow_lines(self) -> List[str]:
        return [line for line in self.lines() if is_tensorflow(name_in(line))]

    def warnings(self) -> List[str]:
        """Return what will install, but not as the user expects."""
        found = []
        for_gpu = [line for line in self.tensorflow_lines() if re.search(r"(?i)gpu|cuda", line)]
        if for_gpu and not self.gpu:
            obstacle = platforms.gpu_obstacle(self.cell, platforms.current())
            way = obstacle or "`run --gpu` takes the CUDA build"
            found.append(f"{for_gpu[0]} is asked for, but this is the build for the CPU: {way}")
        from_index = {w.name for w in self.wishes() if not (w.is_limit or "@" in w.line)}
        for name, releases in companions.WORKS_ONLY_ON.items():
            if name in from_index and self.cell not in select(releases):
                newest = select(releases)[-1].release
                found.append(f"{name} works only on TensorFlow {releases}; use --tf {newest}")
        return found

    def description(self) -> str:
        parts = [*["CUDA"] * self.gpu, *self.packages]
        parts += [f"-r {os.path.abspath(path)}" for path in self.requirement_files]
        parts += [str(self.project.folder)] if self.project else []
        parts += [w.line for w in self.inferred if w.weight > Weight.GUESS and not w.is_limit]
        return ", ".join([*parts, *(f"as of {day}" for day in self.days[:1])])


def is_local(line: str) -> bool:
    """Whether a requirement is the path of a folder or an archive, and not a name or a URL."""
    return bool(
        re.match(r"(-e\s*|--editable[\s=]*)?(\.|\w:\\|[\w.+-]*(/|\.whl$|\.tar\.gz$))", line)
    )


def is_local_folder(package: str) -> bool:
    return is_local(package) and os.path.isdir(package.partition("[")[0])


def _path_and_mtime(line: str) -> str:
    """Tell apart the same relative path in two folders, and two builds of one archive."""
    return f"{os.path.abspath(line)} {os.path.isfile(line) and os.path.getmtime(line)}"
