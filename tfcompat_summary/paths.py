"""Users' paths, local and remote."""

import os
import re
from typing import Union

PathLike = Union[str, "os.PathLike[str]"]

# Two letters at least, so that C://runs stays a Windows path. fsspec chains schemes with "::".
_URL = r"[A-Za-z][\w+.-]+(::[\w+.-]+)*://"


def is_remote(path: str) -> bool:
    return "://" in path and re.match(_URL, path) is not None


def resolve(path: PathLike) -> str:
    """A form of `path` that keeps its meaning after `os.chdir` and in another process."""
    text = os.fsdecode(path)
    if text.startswith("file://"):
        text = text[len("file://") :]
    if is_remote(text):
        scheme, _, rest = text.partition("://")
        return f"{scheme}://{rest.rstrip('/')}"
    return os.path.abspath(os.path.expanduser(text))


def join(folder: str, name: str) -> str:
    return f"{folder}/{name}" if is_remote(folder) else os.path.join(folder, name)


def host_name() -> str:
    if hasattr(os, "uname"):  # Spares the import of socket.
        return os.uname().nodename
    import socket

    return socket.gethostname()
