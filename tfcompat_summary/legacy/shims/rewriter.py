"""Turns the changed calls in a tree into calls of `changed_calls.py`, on the same lines."""

import ast
import copy
from typing import Any, Dict, List, Sequence

from ..detect.call_sites import Match
from ..engine.rows import ATTRIBUTE, CALL, FORMAT, METHOD, STORE
from . import changed_calls

# A name with underscores at both ends is not mangled in a class, nor taken by `import *`.
HELPER = "__tfcompat_summary__"
_VALUE = "__stored_value__"

_EFFECTS = (ast.Await, ast.Call, ast.Yield, ast.YieldFrom, getattr(ast, "NamedExpr", ast.Call))


def rewrite(tree: ast.Module, found: Sequence[Match]) -> None:
    by_node = {match.node: match for match in found}
    # Inner places come first, so that an outer one is built from their new form.
    for parent in reversed(list(ast.walk(tree))):
        for field, value in ast.iter_fields(parent):
            if isinstance(value, list):
                value[:] = [new for old in value for new in _replacements(old, by_node)]
            elif isinstance(value, ast.AST) and value in by_node:
                setattr(parent, field, _replacements(value, by_node)[0])
    _import_helper(tree)


def _replacements(node: Any, by_node: Dict[Any, Match]) -> List[Any]:
    if not isinstance(node, ast.AST) or node not in by_node:
        return [node]
    match = by_node[node]
    new = _store(node, match.target) if match.change.form == STORE else [_expression(node, match)]
    return [_placed_at(node, each) for each in new]


def _expression(node: Any, match: Match) -> ast.expr:
    form = match.change.form
    if form == CALL:
        is_simple = len(node.args) == 1 and not (node.keywords or _is_starred(node.args[0]))
        call = _helper("call_with_one" if is_simple else "call", node.func, *node.args)
        call.keywords = node.keywords
        return call
    if form == METHOD:
        node.func = _helper("member", node.func.value, _text(match.name))
        return node  # type: ignore[no-any-return]
    if form == ATTRIBUTE:
        return _helper("member", match.owner, _text(match.name))
    if form == FORMAT:
        return _helper("formatted", node.left, node.right)
    if "." in match.name:
        return _helper("value", _text(match.change.source))
    return _helper("builtin", _text(match.name), _text(match.change.source))


def _store(node: Any, target: Any) -> List[ast.stmt]:
    """A `try` costs nothing, but what its second attempt evaluates again must have no effects."""
    is_plain = isinstance(node, ast.Assign)
    needs_variable = _has_effects(node.value)
    if _has_effects(target) or (needs_variable and not is_plain):
        target.value = _helper("as_before", target.value)
        return [node]
    before: List[Any] = []
    after: List[Any] = []
    if needs_variable:
        before = [ast.Assign([ast.Name(_VALUE, ast.Store())], node.value)]
        after = [ast.Delete([ast.Name(_VALUE, ast.Del())])]
        node.value = ast.Name(_VALUE, ast.Load())
    again = copy.copy(node)
    wrapped = ast.Subscript(_helper("as_before", target.value), target.slice, ast.Store())
    setattr(again, *(("targets", [wrapped]) if is_plain else ("target", wrapped)))
    handler = ast.ExceptHandler(_helper("refused_store"), None, [again])
    return [*before, ast.Try([node], [handler], [], []), *after]


def _has_effects(node: ast.AST) -> bool:
    return any(isinstance(part, _EFFECTS) for part in ast.walk(node))


def _is_starred(node: ast.AST) -> bool:
    return isinstance(node, ast.Starred)


def _helper(name: str, *arguments: ast.expr) -> ast.Call:
    function = ast.Attribute(ast.Name(HELPER, ast.Load()), name, ast.Load())
    return ast.Call(function, list(arguments), [])


def _text(text: str) -> ast.expr:
    return ast.Constant(text)


def _placed_at(old: ast.AST, new: Any) -> Any:
    """Give the nodes that have no place yet that of `old`."""
    for node in ast.walk(new):
        if not hasattr(node, "lineno"):
            ast.copy_location(node, old)
    return new


def _import_helper(tree: ast.Module) -> None:
    """Only the docstring and the imports from `__future__` must come first."""
    body = tree.body
    start = int(ast.get_docstring(tree) is not None)
    while getattr(body[start], "module", None) == "__future__":
        start += 1
    package, _, module = changed_calls.__name__.rpartition(".")
    statement = ast.ImportFrom(package, [ast.alias(module, HELPER)], 0)
    body.insert(start, _placed_at(body[start], statement))
