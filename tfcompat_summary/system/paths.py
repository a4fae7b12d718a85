"""Users' paths, local and remote."""

import os
import re
import sys
from typing import TYPE_CHECKING, Union

if TYPE_CHECKING:
    PathLike = Union[str, "os.PathLike[str]"]
else:  # Before Python 3.9, `typing.get_type_hints` fails on the subscript.
    PathLike = Union[str, os.PathLike]

# A scheme has two letters or more, so C://runs is a Windows path. fsspec chains them with "::".
_URL = r"[A-Za-z][\w+.-]+(::[\w+.-]+)*://"
_UNSAFE = (
    r'[\x00-\x1f\x7f<>:"/\\|?*%\ud800-\udfff]|[. ]$'
    r"|^(?=(?i:con|prn|aux|nul|com\d|lpt\d)(\.|$))."  # Windows' device names
)


def is_remote(path: str) -> bool:
    return "://" in path and re.match(_URL, path) is not None


def is_device(path: str) -> bool:
    return os.path.exists(path) and not os.path.isfile(path)  # A pipe counts as one.


def resolve(path: PathLike) -> str:
    """A form of `path` that keeps its meaning after `os.chdir` and in another process."""
    text = os.fsdecode(path)
    if text.startswith("file://"):
        from urllib.request import url2pathname

        text = url2pathname(text[len("file://") :])
    if is_remote(text):
        scheme, _, rest = text.partition("://")
        return f"{scheme}://{rest.rstrip('/')}"
    return os.path.abspath(os.path.expanduser(text))


def join(folder: str, name: str) -> str:
    return f"{folder}/{name}" if is_remote(folder) else os.path.join(folder, name)


def safe_name(text: str) -> str:
    """`text` as the name of one folder, on any system. Different texts get different names."""
    name = re.sub(_UNSAFE, lambda match: f"%{ord(match.group()):02X}", text) or "%"
    try:
        fits = len(os.fsencode(name)) <= 200
    except UnicodeEncodeError:
        fits = False
    if fits:
        return name
    import hashlib

    return re.sub(r"[^ -~]", "_", name[:40]) + "%" + hashlib.sha256(name.encode()).hexdigest()[:16]


def host_name() -> str:
    if sys.platform == "win32":
        import socket

        return socket.gethostname()
    return os.uname().nodename  # This avoids the slow import of socket.
