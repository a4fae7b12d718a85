"""A configuration tree as Markdown tables."""

import json
from typing import Any, Dict, Iterator, Tuple

from . import markdown


def render(tree: Dict[str, Any]) -> str:
    return "\n\n".join(_sections(tree, ())) or markdown.table(("key", "value"), [])


def show(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False) if isinstance(value, (dict, list)) else str(value)


def _sections(node: Any, path: Tuple[str, ...]) -> Iterator[str]:
    """A table of a node's simple values, then a section for each that needs its own."""
    heading = f"#### {markdown.inline('.'.join(path))}\n\n" if path else ""
    if _is_grid(node):
        rows = [dict(_items(row)) for row in node]
        columns = list(dict.fromkeys(key for row in rows for key in row))
        cells = [[str(n), *(show(row.get(c, "")) for c in columns)] for n, row in enumerate(rows)]
        yield heading + markdown.table(["", *columns], cells)
        return
    simple = [(key, show(value)) for key, value in _items(node) if not _has_section(value)]
    if simple:
        yield heading + markdown.table(("key", "value"), simple)
    for key, value in _items(node):
        if _has_section(value):
            yield from _sections(value, (*path, key))


def _items(node: Any) -> Iterator[Tuple[str, Any]]:
    pairs = node.items() if isinstance(node, dict) else enumerate(node)
    return ((str(key), value) for key, value in pairs)


def _has_section(value: Any) -> bool:
    if isinstance(value, list):
        return any(isinstance(item, (dict, list)) and item for item in value)
    return isinstance(value, dict) and bool(value)


def _is_grid(node: Any) -> bool:
    """Whether it is a matrix, or a list of flat mappings with mostly the same keys."""
    if not isinstance(node, list) or {type(row) for row in node} not in ({dict}, {list}):
        return False
    items = [item for row in node for item in _items(row)]
    dense = len({key for key, _ in items}) * len(node) <= 4 * len(items)
    return dense and not any(_has_section(value) for _, value in items)
