"""Nested rows as flat ones, and new names for keys that collide."""

from typing import Any, Container, Iterator, Mapping, Tuple

from ..values import MAX_DEPTH, NUMBER_TYPES

KeyPath = Tuple[Any, ...]


def leaves(
    row: Mapping[Any, Any], path: KeyPath = (), parents: Tuple[int, ...] = ()
) -> Iterator[Tuple[KeyPath, Any]]:
    """Each value in nested mappings, with the keys that lead to it. None is left out.

    A mapping that contains itself, or lies deeper than MAX_DEPTH, comes out as a value.
    """
    parents = (*parents, id(row))
    for key, value in row.items():
        is_nested = type(value) not in NUMBER_TYPES and isinstance(value, Mapping)
        if is_nested and id(value) not in parents and len(path) < MAX_DEPTH:
            yield from leaves(value, (*path, key), parents)
        elif value is not None:
            yield (*path, key), value


def joined(path: KeyPath) -> str:
    """The flat name of a nested value, such as `eval/acc`."""
    return "/".join(key if isinstance(key, str) else str(key) for key in path)


def unique_key(name: str, taken: Container[str]) -> str:
    """`name`, with apostrophes added until it is not among the `taken` ones."""
    while name in taken:
        name += "'"
    return name
