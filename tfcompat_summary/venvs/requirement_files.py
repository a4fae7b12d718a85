"""Reads a requirements file as pip does, and mends what only pip, or no installer, accepts."""

import json
import os
import re
from pathlib import Path
from typing import Iterator, Set
from urllib.parse import unquote

from .wishes import Weight, Wish

_INCLUDE = r"(-r|-c|--requirement|--constraint)[\s=]*(?!\w+://)([^\s=].*)"
_FIND_LINKS = r"(?:-f|--find-links)[\s=]*([^\s=].*)"
_FROM_VERSION_CONTROL = r"(?:(?:-e|--editable)[\s=]*)?(\w+\+[^#\s]+)(?:#(\S*))?"


def read(path: Path) -> Iterator[Wish]:
    """Yield the lines of a requirements file, and of the files that it includes."""
    return _read(path, is_limit=False, seen=set())


def _read(path: Path, is_limit: bool, seen: Set[Path]) -> Iterator[Wish]:
    if path.resolve() in seen:
        return
    seen.add(path.resolve())
    try:
        data = path.read_bytes()
    except OSError as error:
        raise OSError(f"cannot read the requirements in {path}: {error.strerror}") from None
    text = re.sub(r"(?m)(^|\s)#.*", "", data.decode(json.detect_encoding(data), "replace"))
    for line in map(str.strip, re.sub(r"\\\r?\n", " ", text).splitlines()):
        include = re.fullmatch(_INCLUDE, line)
        if include:
            option, name = include.groups()
            yield from _read(path.parent / name, is_limit or "-c" in option, seen)
        elif line and line != "--require-hashes":  # Hashes are checked wherever they are given.
            yield Wish(_mended(line, path.parent), Weight.FIRM, is_limit)


def _mended(line: str, folder: Path) -> str:
    links = re.fullmatch(_FIND_LINKS, line)
    if links and (folder / links.group(1)).exists():
        return f"--find-links {(folder / links.group(1)).resolve().as_uri()}"
    # Under conda, `pip freeze` writes the folder in which each package was built.
    built = re.fullmatch(r"([\w.-]+) @ file://(/[^#$]*)(#.*)?", line)
    if built and not os.path.exists(unquote(built.group(2))):
        return built.group(1)
    # GitHub has closed git://, and uv makes no editable checkouts.
    line = re.sub(r"(git\+)?git://github.com/", "git+https://github.com/", line)
    checkout = re.fullmatch(_FROM_VERSION_CONTROL, line)
    if checkout is None:
        return line
    url, fragment = checkout.groups("")
    egg = re.search(r"egg=([\w.-]+?(\[.*?\])?)(-\d.*?|-dev|==.*?)?(&|$)", fragment)
    subdirectory = re.search(r"subdirectory=[^&]*", fragment)
    url += f"#{subdirectory.group()}" if subdirectory else ""
    return f"{egg.group(1)} @ {url}" if egg else url
