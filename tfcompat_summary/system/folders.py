"""A run's folder, on a local disk or on a remote file system."""

import contextlib
import io
import os
from typing import IO, Any, Iterator, List, Optional, Tuple

from ..environment.optional import imported
from ..errors import BackendError
from . import drivers, paths
from .disk import DiskFile, replacing
from .drivers import Driver

_REMOTE_BLOCK = 4 * 2**20


class Folder:
    """The files of one folder. Every failure is an OSError, whatever the driver raises."""

    def __init__(self, path: str, driver: Driver = drivers.LOCAL, root: str = "") -> None:
        """`root` is the path as the driver wants it, if that differs."""
        self.path = path
        self._driver = driver
        self._root = root or path
        self.is_local = driver is drivers.LOCAL
        self.can_append = driver.can_append

    def join(self, name: str) -> str:
        return paths.join(self.path, name)

    def _inside(self, name: str) -> str:
        return self.join(name) if self.is_local else f"{self._root}/{name}"

    def make(self) -> None:
        self._driver.make(self._root)

    def names(self) -> List[str]:
        if self.is_local:
            return os.listdir(self.path)
        try:
            entries = {entry.rstrip("/") for entry in self._driver.list(self._root)}
        except FileNotFoundError:  # Object stores have no empty folders.
            return []
        # Consoles and mounts mark a folder with an empty object, which is listed inside it.
        return [entry.rpartition("/")[2] for entry in entries - {"", self._root.rstrip("/")}]

    def size(self, name: str) -> Optional[int]:
        """A file's size, or None if there is no such file."""
        try:
            return int(self._driver.size(self._inside(name)))
        except (FileNotFoundError, NotADirectoryError):
            return None

    def is_folder(self, name: str) -> bool:
        return bool(self._driver.is_folder(self._inside(name)))

    def remove(self, name: str) -> None:
        self._driver.remove(self._inside(name))

    def open(self, name: str) -> IO[bytes]:
        """A file to read."""
        if self.is_local:
            return io.BufferedReader(io.FileIO(self.join(name)))
        return io.BufferedReader(_RemoteReader(self._driver, self._inside(name)), _REMOTE_BLOCK)

    def write(self, name: str, data: bytes, mode: str = "wb") -> None:
        self._driver.write(self._inside(name), data, mode)

    def append(self, name: str, data: bytes) -> None:
        if self.is_local:
            with DiskFile(self.join(name), "a") as disk:
                return disk.append(data)
        if self.size(name):
            with self.open(name) as file:
                data = file.read() + data
        return self.write(name, data)


class _RemoteReader(io.RawIOBase):
    """Reads by ranges. A driver's own file fails when a live writer sends the object again."""

    def __init__(self, driver: Driver, path: str) -> None:
        self._driver = driver
        self._path = path
        self._size = int(driver.size(path))
        self._position = 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        self._position = offset + (0, self._position, self._size)[whence]
        return self._position

    def readinto(self, buffer: Any) -> int:
        start = self._position
        stop = min(self._position + len(buffer), self._size)
        data = self._driver.read(self._path, start, stop) if start < stop else b""
        buffer[: len(data)] = data
        self._position += len(data)
        return len(data)

    def readall(self) -> bytes:
        return b"".join(iter(lambda: self.read(_REMOTE_BLOCK), b""))


def through_fsspec(path: str) -> Folder:
    return Folder(path, *drivers.of_fsspec(path))


def through_tensorflow(tf: Any, path: str) -> Folder:
    return Folder(path, drivers.of_tensorflow(tf, path)) if paths.is_remote(path) else Folder(path)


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


@contextlib.contextmanager
def saving(path: paths.PathLike) -> Iterator[IO[bytes]]:
    """A file that appears at a user's path or URL only once it is whole.

    A device or a pipe cannot be replaced, so it is written to directly.
    """
    resolved = paths.resolve(path)
    if paths.is_remote(resolved):
        (folder, name) = split(resolved)
        content = io.BytesIO()
        folder.make()
        folder.names()  # A store that cannot be reached fails before the work, not after it.
        yield content
        folder.write(name, content.getvalue())
    elif paths.is_device(resolved):
        with open(resolved, "wb") as device:
            yield device
    else:
        with replacing(os.path.realpath(resolved)) as draft:
            yield draft


def make_new(wanted: str) -> str:
    """Make the local folder `wanted`, or if that exists `wanted.2`, and so on, and return it.

    Processes that race each get a different folder.
    """
    os.makedirs(os.path.dirname(wanted), exist_ok=True)
    path = wanted
    number = 1
    while True:
        try:
            os.mkdir(path)
            return path
        except FileExistsError:
            number += 1
            path = f"{wanted}.{number}"
