"""The parts of `distutils` that programs use as they run, where setuptools does not bring them."""

import functools
import os
import re
import shutil
from typing import Any, List, Optional

_TRUTHS = {
    **dict.fromkeys(("y", "yes", "t", "true", "on", "1"), 1),
    **dict.fromkeys(("n", "no", "f", "false", "off", "0"), 0),
}


def strtobool(val: str) -> int:
    if val.lower() not in _TRUTHS:
        raise ValueError(f"invalid truth value {val!r}")
    return _TRUTHS[val.lower()]


def find_executable(executable: str, path: Optional[str] = None) -> Optional[str]:
    return shutil.which(executable, path=path)


def mkpath(name: str, mode: int = 0o777) -> None:
    os.makedirs(name, mode, exist_ok=True)


def copy_tree(src: str, dst: str) -> List[str]:
    """Returns the files that it has made."""
    made = []
    for folder, _, names in os.walk(src, followlinks=True):
        target = os.path.normpath(os.path.join(dst, os.path.relpath(folder, src)))
        mkpath(target)
        made += [shutil.copy2(os.path.join(folder, name), target) for name in names]
    return made


@functools.total_ordering
class LooseVersion:
    def __init__(self, vstring: str) -> None:
        self.vstring = vstring
        parts = re.findall(r"\d+|[a-z]+|[^\da-z.]+", vstring)
        self.version: Any = [int(part) if part.isdigit() else part for part in parts]

    def __str__(self) -> str:
        return self.vstring

    def __eq__(self, other: object) -> bool:
        return bool(self.rank() == type(self)(str(other)).rank())

    def __lt__(self, other: object) -> bool:
        return bool(self.rank() < type(self)(str(other)).rank())

    def rank(self) -> Any:
        return self.version


class StrictVersion(LooseVersion):
    def __init__(self, vstring: str) -> None:
        match = re.fullmatch(r"(\d+)\.(\d+)(?:\.(\d+))?(?:([ab])(\d+))?", vstring)
        if match is None:
            raise ValueError(f"invalid version number {vstring!r}")
        self.vstring = vstring
        self.version = tuple(int(number or 0) for number in match.group(1, 2, 3))
        self.prerelease = (match.group(4), int(match.group(5))) if match.group(4) else None

    def rank(self) -> Any:
        return self.version, self.prerelease is None, self.prerelease
