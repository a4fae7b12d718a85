"""What rewritten code calls. Today's call comes first, and a row acts only once that has failed."""

import functools
import operator
import re
import sys
from typing import Any, Callable, Dict, Sequence, Tuple, Type

from ...errors import note
from .. import catalogue
from ..engine.rows import ATTRIBUTE, FORMAT, METHOD, STORE, Change
from ..engine.sources import resolve

# A name with underscores at both ends is not mangled in a class, nor taken by `import *`.
HELPER = "__tfcompat_summary__"

_REFUSALS = (OSError, TypeError, ValueError)
_OPERATORS = {FORMAT: operator.mod, STORE: operator.setitem}
_LIBRARIES = {name.partition(".")[0] for change in catalogue.changes() for name in change.names}


def as_before(thing: Any) -> Any:
    """Let one use of `thing` mean what it did in its day. `check --fix` writes these calls.

    The patch does that by itself in the modules that are imported after it, but it cannot reach
    the file that calls `patch`.

    Args:
        thing: A function to call, as in `as_before(np.array)(rows)`; an object with a lost method,
            as in `as_before(scores).iteritems()`; an array to store into, as in
            `as_before(array)[0] = value`; or a format, as in `as_before("%f") % value`.
    """
    return _AsBefore(thing)


class _AsBefore:
    __slots__ = ("_thing",)

    def __init__(self, thing: Any) -> None:
        self._thing = thing

    def __call__(self, *args: Any, **keywords: Any) -> Any:
        return call(self._thing, *args, **keywords)

    def __getattr__(self, name: str) -> Any:
        return member(self._thing, re.sub(r"^_\w+?(?=__)", "", name))  # A class mangles `__name`.

    def __getitem__(self, index: Any) -> Any:
        return self._thing[index]

    def __setitem__(self, index: Any, value: Any) -> None:
        call(operator.setitem, self._thing, index, value)

    def __mod__(self, values: Any) -> Any:
        return formatted(self._thing, values)


def call(__function: Callable[..., Any], *args: Any, **keywords: Any) -> Any:
    try:
        return __function(*args, **keywords)
    except _REFUSALS as error:
        refusal = error
    return _retry(functools.partial(__function, *args, **keywords), refusal)


def call_with_one(function: Callable[..., Any], argument: Any) -> Any:
    """As `call`, in a third of its time."""
    try:
        return function(argument)
    except _REFUSALS as error:
        refusal = error
    return _retry(functools.partial(function, argument), refusal)


def formatted(text: str, values: Any) -> Any:
    try:
        return text % values
    except TypeError as error:
        refusal = error
    return _retry(functools.partial(operator.mod, text, values), refusal)


def _retry(failed: "functools.partial[Any]", error: Exception) -> Any:
    """One call may need several rows. If none helps, the program gets today's error."""
    function = failed.func
    used = []
    while True:
        rows = (row for row in _explaining(str(error)) if row not in used)
        change = next((row for row in rows if _is_about(row, function)), None)
        if change is None:
            raise error from error.__cause__  # The first attempt is not shown again.
        used.append(change)
        try:
            failed = value(change.source)(failed)
            return failed()
        except _REFUSALS as further:
            error = further


@functools.lru_cache(maxsize=256)
def _explaining(error: str) -> Sequence[Change]:
    return [row for row in catalogue.changes() if row.error and re.search(row.error, error)]


def _is_about(change: Change, function: Any) -> bool:
    if change.form in _OPERATORS:
        return function is _OPERATORS[change.form]
    ending = f".{getattr(function, '__name__', '')}"
    return any(name.endswith(ending) for name in change.names)


def refusal() -> Tuple[Type[BaseException], ...]:
    """For an `except` clause: the class of the current error, if a row may mend it.

    An error from within one of the program's own functions is none, since that may have done work.
    """
    _, error, traceback = sys.exc_info()
    inner = traceback and traceback.tb_next
    module = str(inner.tb_frame.f_globals.get("__name__")) if inner else ""
    is_conversion = inner and inner.tb_frame.f_code.co_name in ("__float__", "__int__")
    is_direct = not inner or is_conversion or module.partition(".")[0] in _LIBRARIES
    return (
        (type(error),)
        if isinstance(error, _REFUSALS) and is_direct and _explaining(str(error))
        else ()
    )


def member(thing: Any, name: str) -> Any:
    change = _members().get(name)
    if change is None:
        return getattr(thing, name)
    if change.form == ATTRIBUTE:
        return value(change.source)(thing)
    try:
        return getattr(thing, name)
    except AttributeError as error:
        try:
            return value(change.source)(thing)
        except AttributeError:
            raise error from None


@functools.lru_cache(maxsize=None)
def _members() -> Dict[str, Change]:
    changes = (change for change in catalogue.changes() if change.form in (ATTRIBUTE, METHOD))
    return {name: change for change in changes for name in change.names}


@functools.lru_cache(maxsize=None)
def value(source: str) -> Any:
    return resolve([source])


def builtin(name: str, source: str) -> Any:
    """A lost builtin, unless the caller has got one of that name, as by `import *`."""
    caller = sys._getframe(1)
    for namespace in (caller.f_globals, caller.f_builtins):
        if name in namespace:
            return namespace[name]
    _warn_of_division(caller.f_code.co_filename)
    return value(source)


@functools.lru_cache(maxsize=None)
def _warn_of_division(file: str) -> None:
    from ..detect.divisions import doubt_about

    doubt = doubt_about(file)
    if doubt:
        note(f"{file}:{doubt}")
