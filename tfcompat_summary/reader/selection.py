"""Chooses runs and tags by their names, or by shell-style patterns."""

import itertools
import os
import posixpath
import re
from fnmatch import fnmatchcase
from typing import Dict, Iterable, Iterator, List, Optional, Sequence, Set, Union

from ..errors import warn
from ..system import paths
from .runs import listing

Names = Union[None, str, Iterable[str]]


def as_list(names: Union[str, Iterable[str]]) -> List[str]:
    return [names] if isinstance(names, str) else list(names)


def matches(name: str, patterns: Sequence[str]) -> bool:
    """Whether `name` equals or fits a pattern. With no patterns, every name matches."""
    return not patterns or name in patterns or any(fnmatchcase(name, p) for p in patterns)


def near(name: str, known: Iterable[str]) -> str:
    """The words that end an error about an unknown name: the nearest known names, or all."""
    import difflib

    names = sorted(known)
    close = difflib.get_close_matches(name, names, n=5)
    close += [other for other in names if name.lower() in other.lower() and other not in close]
    if close:
        return f"did you mean {listing(close, 5)}?"
    return f"there are {listing(names)}" if names else "there are none"


class TagFilter:
    """Tells whether a tag is wanted; with None, all are.

    Once a tag is seen that equals a pattern, such as `q[0]`, that pattern matches only that tag.
    So an answer can change: at the end of a run, ask again about the tags that were kept.
    """

    def __init__(self, names: Names) -> None:
        self._names = None if names is None else dict.fromkeys(as_list(names))
        self.patterns = [name for name in self._names or () if re.search(r"[*?[]", name or "")]
        self._seen: Set[str] = set()

    def __call__(self, tag: Optional[str]) -> bool:
        if self._names is None:
            return True
        if tag is None:  # A graph has none.
            return None in self._names
        self._seen.add(tag)
        return tag in self._names or any(
            fnmatchcase(tag, pattern) for pattern in self.patterns if pattern not in self._seen
        )

    def report_unused(self) -> None:
        for name in filter(None, self._names or ()):
            if name not in self._seen and not any(fnmatchcase(tag, name) for tag in self._seen):
                warn(f"no tag matches {name!r}; {near(name, self._seen)}")


def prefixes(places: Sequence[paths.PathLike]) -> Dict[str, str]:
    """Each resolved path, with the prefix that tells its runs from those of the other paths."""
    roots = list(dict.fromkeys(map(paths.resolve, places)))
    parts = [root.replace(os.sep, "/").split("/") for root in roots]
    shared = len(list(itertools.takewhile(lambda same: len(set(same)) == 1, zip(*parts))))
    return {root: "/".join(own[shared:]) for root, own in zip(roots, parts)}


def prefixed(prefix: str, name: str) -> str:
    return "/".join(part for part in (prefix, name) if part not in ("", ".")) or "."


def ancestors(name: str) -> Iterator[str]:
    """The names of the folders above a run, the nearest first."""
    while name not in (".", "/"):
        name = posixpath.dirname(name) or "."
        yield name
