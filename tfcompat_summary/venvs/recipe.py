"""What goes into an environment."""

import hashlib
import json
import os
import re
from pathlib import Path
from typing import TYPE_CHECKING, Iterator, List, NamedTuple, Optional, Sequence, Set

from ..environment.cells import Cell
from ..environment.detect import is_tensorflow
from . import own_package, store

if TYPE_CHECKING:
    from .project import Project

_INCLUDE = r"(?:-r|-c|--requirement|--constraint)[\s=]*(?!\w+://)([^\s=].*)"


class Recipe(NamedTuple):
    cell: Cell
    packages: Sequence[str] = ()
    requirement_files: Sequence[str] = ()
    project: Optional["Project"] = None

    def environment(self) -> store.Environment:
        """Return its environment, whose folder is named by a hash of all that goes into it."""
        lines = sorted(self.lines())
        parts = [own_package.fingerprint(), *lines, *map(_path_and_mtime, filter(_is_local, lines))]
        parts += [str(self.project.folder)] if self.project else []
        key = hashlib.sha256(ascii(parts).encode()).hexdigest()[:12]
        return store.Environment(self.cell, store.cell_folder(self.cell) / key)

    def lines(self) -> List[str]:
        """Return every requirement beyond the cell's own."""
        in_files = [
            line
            for path in self.requirement_files
            for line in _requirements_in(Path(path), seen=set())
        ]
        return [*self.packages, *in_files, *(self.project.requirements if self.project else ())]

    def tensorflow_lines(self) -> List[str]:
        return [line for line in self.lines() if is_tensorflow(name_in(line))]

    def description(self) -> str:
        files = [f"-r {os.path.abspath(path)}" for path in self.requirement_files]
        project = [str(self.project.folder)] if self.project else []
        return ", ".join([*self.packages, *files, *project])


def name_in(requirement: str) -> str:
    return re.split(r"[^\w.-]", requirement)[0]


def is_local_folder(package: str) -> bool:
    return _is_local(package) and os.path.isdir(package.partition("[")[0])


def _is_local(line: str) -> bool:
    """Whether a requirement is the path of a folder or an archive, and not a name or a URL."""
    return bool(re.match(r"(-e\s*|--editable[\s=]*)?(\.|[\w.+-]*(/|\.whl$|\.tar\.gz$))", line))


def _path_and_mtime(line: str) -> str:
    """Tell apart the same relative path in two folders, and two builds of one archive."""
    return f"{os.path.abspath(line)} {os.path.isfile(line) and os.path.getmtime(line)}"


def _requirements_in(path: Path, seen: Set[Path]) -> Iterator[str]:
    """Yield the lines of a requirements file, and of the files that it includes."""
    if path.resolve() in seen:
        return
    seen.add(path.resolve())
    try:
        data = path.read_bytes()
    except OSError as error:
        raise OSError(f"cannot read the requirements in {path}: {error.strerror}") from None
    for line in data.decode(json.detect_encoding(data), "replace").splitlines():
        line = re.sub(r"(^|\s)#.*", "", line).strip()
        include = re.fullmatch(_INCLUDE, line)
        if include:
            yield from _requirements_in(path.parent / include.group(1), seen)
        elif line:
            yield line
