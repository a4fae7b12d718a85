"""Which changed calls hold here, and whether a file can have any. Nothing is parsed."""

import functools
import re
from typing import List, Set

from ...environment import releases
from .. import catalogue
from ..catalogue.numpy_calls import ABSTRACT_TYPES
from ..engine.rows import ABSTRACT_TYPE, FAILS, FORMAT, GENERATOR, STORE, Change


def in_force(is_old: bool) -> List[Change]:
    release_of = functools.lru_cache(maxsize=None)(releases.release_of)
    return [
        change
        for change in catalogue.changes()
        if (is_old or change.effect == FAILS)
        and (
            change.since is None or release_of(change.since[0]) >= releases.numbers(change.since[1])
        )
    ]


def words_of(source: bytes) -> Set[str]:
    """The words of a file, with those in strings but without those on comment lines."""
    text = re.sub(r"(?m)^[ \t]*#.*", "", source.decode("latin-1"))
    return set(re.findall(r"\w+", text))


def may_be_among(change: Change, words: Set[str]) -> bool:
    if change.form in (FORMAT, STORE):
        return True
    keyword, is_keyword, _ = change.sign.partition("=")
    needed = {ABSTRACT_TYPE: ABSTRACT_TYPES, GENERATOR: ["for"]}.get(change.sign)
    if words.isdisjoint([keyword] if is_keyword else needed or words):
        return False
    for name in change.names:
        library, _, last = name.rpartition(".")
        # `load` is everywhere. numpy may come through another file's `import *`.
        if last in words and (library != "yaml" or library in words):
            return True
    return False
