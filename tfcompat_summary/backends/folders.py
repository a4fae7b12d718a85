"""A run's folder, on a local disk or behind fsspec or TensorFlow's file systems."""

import abc
import os
from typing import Any, List, Optional

from .. import paths
from ..errors import BackendError, describe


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


class FsspecFolder(Folder):
    def __init__(self, path: str) -> None:
        super().__init__(path)
        try:
            from fsspec.core import url_to_fs

            self.fs, self._root = url_to_fs(path)
        except (ImportError, ValueError) as error:
            raise BackendError(
                f"the python back end needs fsspec, with a file system for {path} "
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


class TensorFlowFolder(Folder):
    def __init__(self, tf: Any, path: str) -> None:
        super().__init__(path)
        self._missing = tf.errors.NotFoundError
        gfile = getattr(getattr(tf, "io", None), "gfile", None)
        if gfile is not None:
            calls = gfile.makedirs, gfile.listdir, gfile.stat, gfile.remove
        else:  # before 1.13
            calls = tf.gfile.MakeDirs, tf.gfile.ListDirectory, tf.gfile.Stat, tf.gfile.Remove
        self._make, self._list, self._stat, self._remove = calls

    def make(self) -> None:
        self._make(self.path)

    def names(self) -> List[str]:
        try:
            return [name.rsplit("/", 1)[-1] for name in self._list(self.path)]
        except self._missing:
            return []

    def size(self, name: str) -> Optional[int]:
        try:
            return int(self._stat(self.join(name)).length)
        except self._missing:
            return None

    def remove(self, name: str) -> None:
        self._remove(self.join(name))
