"""stable-baselines copied baselines' logger, and renamed some of its arguments."""

import functools
from typing import Any, Callable, TypeVar, cast

_Function = TypeVar("_Function", bound=Callable[..., Any])


def also_spelled(own: str, theirs: str) -> Callable[[_Function], _Function]:
    """A decorator that lets a caller give the argument `own` by the keyword `theirs`."""

    def decorate(function: _Function) -> _Function:
        @functools.wraps(function)
        def either(*arguments: Any, **keywords: Any) -> Any:
            if theirs in keywords and own not in keywords:
                keywords[own] = keywords.pop(theirs)
            return function(*arguments, **keywords)

        return cast(_Function, either)

    return decorate
