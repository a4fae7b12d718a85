"""A run's folder, on a local disk or behind fsspec or TensorFlow's file systems."""

import os
from functools import partial
from typing import IO, Any, Callable, Iterable, List, NamedTuple, Optional, Tuple, Type

from ..environment import quirks
from ..environment.optional import imported
from ..errors import BackendError, describe
from . import paths
from .disk import DiskFile

# Object stores cannot append, and some of their drivers overwrite when asked to.
_CAN_APPEND = {"file", "hdfs", "memory", "sftp", "smb", "ssh", "webhdfs"}


class Driver(NamedTuple):
    """The functions of a file system. Each takes a path."""

    make: Callable[[str], Any]
    list: Callable[[str], Iterable[str]]
    size: Callable[[str], int]
    is_folder: Callable[[str], bool]
    remove: Callable[[str], Any]
    open: Callable[[str, str], IO[Any]]
    missing: Tuple[Type[Exception], ...] = (FileNotFoundError, NotADirectoryError)
    can_append: bool = False


_make_local = partial(os.makedirs, exist_ok=True)
_LOCAL = Driver(_make_local, os.listdir, os.path.getsize, os.path.isdir, os.remove, open)


class Folder:
    def __init__(self, path: str, driver: Driver = _LOCAL, root: Optional[str] = None) -> None:
        """`root` is the path as the driver wants it, if that differs."""
        self.path, self._driver, self._root = path, driver, path if root is None else root
        self.is_local, self.can_append = driver is _LOCAL, driver.can_append

    def join(self, name: str) -> str:
        return paths.join(self.path, name)

    def _inside(self, name: str) -> str:
        return self.join(name) if self.is_local else f"{self._root}/{name}"

    def make(self) -> None:
        self._driver.make(self._root)

    def names(self) -> List[str]:
        try:
            return [path.rstrip("/").rsplit("/", 1)[-1] for path in self._driver.list(self._root)]
        except self._driver.missing:
            if self.is_local:
                raise
            return []  # Object stores have no empty folders.

    def size(self, name: str) -> Optional[int]:
        """A file's size, or None if there is no such file."""
        try:
            return int(self._driver.size(self._inside(name)))
        except self._driver.missing:
            return None

    def is_folder(self, name: str) -> bool:
        return bool(self._driver.is_folder(self._inside(name)))

    def remove(self, name: str) -> None:
        self._driver.remove(self._inside(name))

    def open(self, name: str, mode: str = "rb") -> IO[bytes]:
        return self._driver.open(self._inside(name), mode)

    def write(self, name: str, data: bytes, mode: str = "wb") -> None:
        with self.open(name, mode) as file:
            file.write(data)

    def append(self, name: str, data: bytes) -> None:
        if self.is_local:
            with DiskFile(self.join(name), "a") as disk:
                return disk.append(data)
        if self.size(name):
            with self.open(name) as file:
                data = file.read() + data
        return self.write(name, data)


def through_fsspec(path: str) -> Folder:
    try:
        from fsspec.core import url_to_fs

        fs, root = url_to_fs(path)
    except (ImportError, ValueError) as error:
        raise BackendError(
            f"without TensorFlow, {path} needs fsspec and a file system for it ({describe(error)})"
        ) from error

    def afresh(read: Callable[[str], Any], path: str) -> Any:
        fs.invalidate_cache(root)
        return read(path)

    ls, size = partial(afresh, partial(fs.ls, detail=False)), partial(afresh, fs.size)
    make = partial(fs.makedirs, exist_ok=True)
    protocols = [fs.protocol] if isinstance(fs.protocol, str) else fs.protocol
    appends = not _CAN_APPEND.isdisjoint(protocols)
    return Folder(path, Driver(make, ls, size, fs.isdir, fs.rm, fs.open, can_append=appends), root)


def through_tensorflow(tf: Any, path: str) -> Folder:
    if not paths.is_remote(path):
        return Folder(path)
    make, ls, stat, remove, gfile = quirks.gfile_functions(tf)
    size, is_folder = (lambda path: stat(path).length), (lambda path: stat(path).is_directory)
    missing = (tf.errors.NotFoundError,)
    return Folder(path, Driver(make, ls, size, is_folder, remove, gfile, missing))


def at(path: str) -> Folder:
    """The folder at `path`. TensorFlow is used only if it is imported and fsspec fails."""
    try:
        return through_fsspec(path) if paths.is_remote(path) else Folder(path)
    except BackendError:
        tf = imported("tensorflow")
        if tf is None:
            raise
        return through_tensorflow(tf, path)


def split(path: str) -> Tuple[Folder, str]:
    """The folder and the name of a file."""
    parent, name = path.rsplit("/", 1) if paths.is_remote(path) else os.path.split(path)
    return at(parent), name
