"""What the source of a running function or class says about the attributes that it uses."""

import inspect
from typing import Any, Iterable, List, Optional, Set, Tuple

from .askers import source_of
from .source import Scope, Source


def may_look_up(function: Any, name: str) -> bool:
    """Whether a function looks `name` up on some object. One with no source may."""
    if not inspect.isfunction(function):
        return False
    source, scopes = _scopes_of(function)
    if source is None:
        return True
    is_lambda = not scopes and source.spells(name, function.__code__.co_firstlineno)
    return is_lambda or any(name in scope.attributes for scope in scopes)


def has_source(function: Any) -> bool:
    return _scopes_of(function)[0] is not None


def does_nothing(function: Any) -> bool:
    source, scopes = _scopes_of(function)
    return source is not None and not any(scope.attributes or scope.references for scope in scopes)


def needed_members(classes: List[type], entry_points: Iterable[str]) -> Set[str]:
    """What the methods that can run from `entry_points` count on, and the classes do not provide.

    That is attributes of `self`, and the full names of libraries' functions.
    """
    running = _methods_reached(classes, entry_points)
    needed: Set[str] = set()
    inherited: Set[str] = set()
    provided: Set[str] = set()
    for cls in reversed(classes):
        for name, member in vars(cls).items():
            source, scopes = _scopes_of(member) if inspect.isfunction(member) else (None, [])
            if source is None:
                continue
            provided.update(path[1:] for path in source.assigned if path.startswith("."))
            for scope in scopes:
                if name in running:
                    needed |= scope.own_reads
                    needed.update(r.path for r in scope.references if not r.context.is_guarded)
                    inherited |= scope.super_reads - provided
                provided |= scope.own_writes | (scope.attributes & set(source.tests))
        provided.update(vars(cls))
    return (needed - provided) | inherited


def _methods_reached(classes: List[type], entry_points: Iterable[str]) -> Set[str]:
    reached: Set[str] = set()
    new = set(entry_points)
    while new:
        reached |= new
        new = looked_up_by([vars(cls).get(name) for cls in classes for name in new]) - reached
    return reached


def looked_up_by(functions: List[Any]) -> Set[str]:
    functions = list(filter(inspect.isfunction, functions))
    return {name for f in functions for scope in _scopes_of(f)[1] for name in scope.attributes}


def _scopes_of(function: Any) -> Tuple[Optional[Source], List[Scope]]:
    function = inspect.unwrap(function)
    source = source_of(function.__code__.co_filename)
    name = function.__qualname__.replace("<locals>.", "")
    return source, source.scopes_within(name) if source else []
