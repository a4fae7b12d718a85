"""The functions of each kind of file system: the local one, fsspec's and TensorFlow's."""

import io
import os
from functools import partial
from typing import Any, Callable, Iterable, List, NamedTuple, Tuple

from ..environment import quirks
from ..errors import BackendError, describe, is_interruption

# Object stores cannot append, and some of their drivers overwrite when asked to.
_CAN_APPEND = {"file", "hdfs", "memory", "sftp", "smb", "ssh", "webhdfs"}
# These have no folders. Asked to make one, their drivers would create a mistyped bucket.
_HAS_BUCKETS = {"abfs", "abfss", "az", "gcs", "gs", "oci", "oss", "s3", "s3a"}


class Driver(NamedTuple):
    """Each function takes a path first."""

    make: Callable[[str], Any]
    list: Callable[[str], Iterable[str]]
    size: Callable[[str], int]
    is_folder: Callable[[str], bool]
    remove: Callable[[str], Any]
    read: Callable[[str, int, int], bytes]
    """The bytes from one offset up to another."""
    write: Callable[[str, bytes, str], None]
    """The last argument is the mode, "wb" or "ab"."""
    can_append: bool = False


def _schemes(url: str) -> List[str]:
    return url.partition("://")[0].lower().split("::")


def has_buckets(url: str) -> bool:
    """Whether the URL is in a cloud's object store."""
    return _schemes(url)[-1] in _HAS_BUCKETS


def _read(open_file: Any, path: str, start: int, stop: int) -> Any:
    with open_file(path, "rb") as file:
        file.seek(start)
        return file.read(stop - start)


def _write(open_file: Any, path: str, data: bytes, mode: str) -> None:
    with open_file(path, mode) as file:
        file.write(data)


LOCAL = Driver(
    make=partial(os.makedirs, exist_ok=True),
    list=os.listdir,
    size=os.path.getsize,
    is_folder=os.path.isdir,
    remove=os.remove,
    read=partial(_read, io.open),
    write=partial(_write, io.open),
)


def of_fsspec(url: str) -> Tuple[Driver, str]:
    """The driver, and the path by which it knows `url`."""
    try:
        from fsspec.core import url_to_fs

        fs, root = url_to_fs(url)
    except (ImportError, ValueError) as error:
        raise BackendError(
            f"without TensorFlow, {url} needs fsspec and a file system for it ({describe(error)})"
        ) from error

    def uncached(ask: Callable[[str], Any], path: str) -> Any:
        fs.invalidate_cache(root)
        return ask(path)

    def write(path: str, data: bytes, mode: str) -> None:
        # A file object that has failed would try again when it is collected, at any later time.
        fs.pipe_file(path, data) if mode == "wb" else _write(fs.open, path, data, mode)

    driver = Driver(
        make=(lambda _: None) if has_buckets(url) else partial(fs.makedirs, exist_ok=True),
        list=partial(uncached, partial(fs.ls, detail=False)),
        size=partial(uncached, fs.size),
        is_folder=fs.isdir,
        remove=fs.rm,
        read=lambda path, start, stop: fs.cat_file(path, start=start, end=stop),
        write=write,
        can_append=_schemes(url)[0] in _CAN_APPEND,
    )
    return _raising_os_errors(driver, url, FileNotFoundError), root


def of_tensorflow(tf: Any, url: str) -> Driver:
    make, listdir, stat, remove, gfile = quirks.gfile_functions(tf)
    driver = Driver(
        make=make,
        list=listdir,
        size=lambda path: stat(path).length,
        is_folder=lambda path: stat(path).is_directory,
        remove=remove,
        read=partial(_read, gfile),
        write=partial(_write, gfile),
    )
    return _raising_os_errors(driver, url, tf.errors.NotFoundError)


def _raising_os_errors(driver: Driver, url: str, not_found: Any) -> Driver:
    def call(function: Callable[..., Any], *arguments: Any) -> Any:
        try:
            return function(*arguments)
        except Exception as error:
            if is_interruption(error):
                raise
            kind = PermissionError if isinstance(error, PermissionError) else OSError
            kind = FileNotFoundError if isinstance(error, not_found) else kind
            raise kind(f"{url}: {describe(error)}") from error

    fields: Any = [partial(call, field) if callable(field) else field for field in driver]
    return Driver(*fields)
