"""A run's folder, on a local disk or behind fsspec or TensorFlow's file systems."""

import abc
import os
from typing import IO, Any, List, Optional, Tuple

from ..environment import quirks
from ..environment.optional import imported
from ..errors import BackendError, describe
from . import paths
from .disk import DiskFile


class Folder(abc.ABC):
    def __init__(self, path: str) -> None:
        self.path = path

    def join(self, name: str) -> str:
        return paths.join(self.path, name)

    @abc.abstractmethod
    def make(self) -> None:
        """Create the folder and its parents, unless they exist."""

    @abc.abstractmethod
    def names(self) -> List[str]:
        """The names of the entries."""

    @abc.abstractmethod
    def size(self, name: str) -> Optional[int]:
        """A file's size, or None if there is no such file."""

    @abc.abstractmethod
    def remove(self, name: str) -> None:
        """Delete a file."""

    @abc.abstractmethod
    def open(self, name: str, mode: str = "rb") -> IO[bytes]:
        """A file, to read ("rb") or to write ("wb")."""

    @abc.abstractmethod
    def is_folder(self, name: str) -> bool:
        """Whether an entry is a folder."""

    def write(self, name: str, data: bytes) -> None:
        with self.open(name, "wb") as file:
            file.write(data)

    def append(self, name: str, data: bytes) -> None:
        if self.size(name):  # Object stores cannot append.
            with self.open(name) as file:
                data = file.read() + data
        self.write(name, data)


class LocalFolder(Folder):
    def make(self) -> None:
        os.makedirs(self.path, exist_ok=True)

    def names(self) -> List[str]:
        return os.listdir(self.path)

    def size(self, name: str) -> Optional[int]:
        try:
            return os.path.getsize(self.join(name))
        except (FileNotFoundError, NotADirectoryError):
            return None

    def remove(self, name: str) -> None:
        os.remove(self.join(name))

    def open(self, name: str, mode: str = "rb") -> IO[bytes]:
        return open(self.join(name), mode)

    def is_folder(self, name: str) -> bool:
        return os.path.isdir(self.join(name))

    def append(self, name: str, data: bytes) -> None:
        with DiskFile(self.join(name), "a") as file:
            file.append(data)


class FsspecFolder(Folder):
    def __init__(self, path: str) -> None:
        super().__init__(path)
        try:
            from fsspec.core import url_to_fs

            self.fs, self._root = url_to_fs(path)
        except (ImportError, ValueError) as error:
            raise BackendError(
                f"without TensorFlow, {path} needs fsspec and a file system for it "
                f"({describe(error)})"
            ) from error

    def inside(self, name: str) -> str:
        """A file's path as the file system wants it."""
        return f"{self._root}/{name}"

    def make(self) -> None:
        self.fs.makedirs(self._root, exist_ok=True)

    def names(self) -> List[str]:
        self.fs.invalidate_cache(self._root)
        try:
            return [path.rsplit("/", 1)[-1] for path in self.fs.ls(self._root, detail=False)]
        except FileNotFoundError:  # Object stores have no empty folders.
            return []

    def size(self, name: str) -> Optional[int]:
        self.fs.invalidate_cache(self._root)
        try:
            return int(self.fs.size(self.inside(name)))
        except FileNotFoundError:
            return None

    def remove(self, name: str) -> None:
        self.fs.rm(self.inside(name))

    def open(self, name: str, mode: str = "rb") -> IO[bytes]:
        return self.fs.open(self.inside(name), mode)  # type: ignore[no-any-return]

    def is_folder(self, name: str) -> bool:
        return bool(self.fs.isdir(self.inside(name)))


class TensorFlowFolder(Folder):
    def __init__(self, tf: Any, path: str) -> None:
        super().__init__(path)
        self._missing = tf.errors.NotFoundError
        self._make, self._list, self._stat, self._remove, self._open = quirks.gfile_functions(tf)

    def make(self) -> None:
        self._make(self.path)

    def names(self) -> List[str]:
        try:
            return [name.rstrip("/").rsplit("/", 1)[-1] for name in self._list(self.path)]
        except self._missing:
            return []

    def size(self, name: str) -> Optional[int]:
        try:
            return int(self._stat(self.join(name)).length)
        except self._missing:
            return None

    def remove(self, name: str) -> None:
        self._remove(self.join(name))

    def open(self, name: str, mode: str = "rb") -> IO[bytes]:
        return self._open(self.join(name), mode)  # type: ignore[no-any-return]

    def is_folder(self, name: str) -> bool:
        return bool(self._stat(self.join(name)).is_directory)


def at(path: str) -> Folder:
    """The folder at `path`. TensorFlow is used only if it is imported and fsspec fails."""
    if not paths.is_remote(path):
        return LocalFolder(path)
    try:
        return FsspecFolder(path)
    except BackendError:
        tf = imported("tensorflow")
        if tf is None:
            raise
        return TensorFlowFolder(tf, path)


def split(path: str) -> Tuple[Folder, str]:
    """The folder and the name of a file."""
    parent, name = path.rsplit("/", 1) if paths.is_remote(path) else os.path.split(path)
    return at(parent), name
