"""The rewritten code of a file. That of a long one is kept in our cache, never beside the file."""

import contextlib
import functools
import importlib.util
import marshal
import os
import sys
from types import CodeType
from typing import Optional, Sequence

from ..._version import __version__
from ...system import cache, disk
from ..engine.rows import Change

_SHORT_FILE = 4096  # It is rewritten in a few milliseconds.


def code_of(source: bytes, file: str, changes: Sequence[Change]) -> Optional[CodeType]:
    """None if the file makes none of these calls."""
    if len(source) <= _SHORT_FILE:
        return _rewrite(source, file, changes)
    # A file has one entry for each Python, which an edit replaces.
    entry = cache.place("rewritten", _digest(os.path.abspath(file), sys.prefix).hex())
    stamp = _digest(
        source, file, changes, importlib.util.MAGIC_NUMBER, sys.flags.optimize, _maker()
    )
    with contextlib.suppress(OSError, EOFError, ValueError), open(entry, "rb") as kept:
        data = kept.read()
        if data.startswith(stamp):
            return marshal.loads(data[len(stamp) :])  # type: ignore[no-any-return]
    code = _rewrite(source, file, changes)
    # Without a cache, the next start is only slower.
    with contextlib.suppress(OSError), disk.replacing(entry) as draft:
        draft.write(stamp + marshal.dumps(code))
    return code


def _digest(*parts: object) -> bytes:
    import hashlib

    return hashlib.sha256(ascii(parts).encode()).digest()[:16]


@functools.lru_cache(maxsize=None)
def _maker() -> object:
    """What tells this installation of the rewriter from another."""
    here = os.path.dirname(__file__)
    files = ("rewriter.py", os.path.join(os.pardir, "detect", "call_sites.py"))
    return __version__, [os.path.getmtime(os.path.join(here, file)) for file in files]


def _rewrite(source: bytes, file: str, changes: Sequence[Change]) -> Optional[CodeType]:
    import ast
    import warnings

    from ..detect.call_sites import FileNames, matches
    from .rewriter import rewrite

    with warnings.catch_warnings():  # Python has given its warnings about this file already.
        warnings.simplefilter("ignore")
        try:
            tree = ast.parse(source, file)
            found = matches(tree, changes, FileNames([tree]))
            if not found:
                return None
            rewrite(tree, found)
            return compile(tree, file, "exec", dont_inherit=True)
        except (RecursionError, SyntaxError):  # Its sums or blocks were near Python's limits.
            return None
