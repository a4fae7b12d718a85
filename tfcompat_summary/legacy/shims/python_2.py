"""Python 2's methods. Each function takes an object, and returns its method."""

import functools
import pickle
from typing import Any, Callable

# Python 2's strings may hold any bytes, as those of a pickled array do.
load = functools.partial(pickle.load, encoding="latin-1")
loads = functools.partial(pickle.loads, encoding="latin-1")


def has_key(mapping: Any) -> Callable[[Any], bool]:
    return mapping.keys().__contains__  # type: ignore[no-any-return]


def iteritems(mapping: Any) -> Callable[[], Any]:
    return functools.partial(iter, mapping.items())


def iterkeys(mapping: Any) -> Callable[[], Any]:
    return functools.partial(iter, mapping.keys())


def itervalues(mapping: Any) -> Callable[[], Any]:
    return functools.partial(iter, mapping.values())


def next_of(iterator: Any) -> Any:
    return iterator.__next__
