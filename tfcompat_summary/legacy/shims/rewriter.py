"""Turns the changed calls in a tree into calls of `changed_calls.py`, on the same lines.

A `try` costs nothing and a call does. So a statement that can safely run twice runs as it was
written, and in its wrapped form only once that has been refused.
"""

import ast
import copy
import re
from typing import Any, Callable, Dict, List, Sequence

from ..detect.call_sites import Match
from ..engine.rows import ATTRIBUTE, CALL, FORMAT, METHOD, STORE
from . import changed_calls
from .changed_calls import HELPER

_VALUE = "__stored_value__"

_RETRIED_FORMS = (CALL, FORMAT, STORE)
_PURE_BUILTINS = ("abs", "float", "int", "len", "round")
_CALLS_WITH_EFFECTS = re.compile("random|load|save")
_NODES_WITH_EFFECTS = {"Await", "NamedExpr", "Starred", "Yield", "YieldFrom", "comprehension"}

_Matches = Dict[Any, Match]


def rewrite(tree: ast.Module, found: Sequence[Match]) -> None:
    for match in found:
        _respell(match)
    by_node = {match.node: match for match in found}
    _replace_all(tree, lambda node: _with_its_value_apart(node, by_node))
    _replace_all(tree, lambda node: _tried_first(node, by_node))
    _replace_all(tree, lambda node: [_wrapped(by_node[node]) if node in by_node else node])
    _import_helper(tree)


def _replace_all(tree: ast.AST, replace: Callable[[Any], List[Any]]) -> None:
    """Inner nodes come first, so that an outer one is built from their new form."""

    def placed(old: Any) -> List[Any]:
        new = replace(old) if isinstance(old, ast.AST) else [old]
        return [each if each is old else _placed_at(old, each) for each in new]

    for parent in reversed(list(ast.walk(tree))):
        for field, value in ast.iter_fields(parent):
            if isinstance(value, list):
                value[:] = [new for old in value for new in placed(old)]
            elif isinstance(value, ast.expr):
                setattr(parent, field, placed(value)[0])


def _respell(match: Match) -> None:
    name, _, value = match.change.spelled_today.partition("=")
    for keyword in match.node.keywords if name else ():
        if keyword.arg == name:
            keyword.value = _placed_at(keyword.value, ast.Constant(ast.literal_eval(value)))


def _with_its_value_apart(node: Any, by_node: _Matches) -> List[Any]:
    """`array[0] = step()` must not call `step` again."""
    if not (isinstance(node, ast.Assign) and node in by_node and _has_effects(node.value, by_node)):
        return [node]
    before = ast.Assign([ast.Name(_VALUE, ast.Store())], node.value)
    node.value = _placed_at(node.value, ast.Name(_VALUE, ast.Load()))
    return [before, node, ast.Delete([ast.Name(_VALUE, ast.Del())])]


def _tried_first(node: Any, by_node: _Matches) -> List[Any]:
    if not isinstance(node, (ast.Assign, ast.AugAssign, ast.Expr, ast.Return)):
        return [node]
    own = [by_node[part] for part in ast.walk(node) if part in by_node]
    retried = [match for match in own if match.change.form in _RETRIED_FORMS]
    if not (retried and _can_run_twice(node, by_node)):
        return [node]
    copies: Dict[int, Any] = {}
    again = copy.deepcopy(node, copies)
    for match in own:
        by_node[copies[id(match.node)]] = match._replace(node=copies[id(match.node)])
    for match in retried:
        del by_node[match.node]
    # The loop lets the second try run outside the handler, so later errors do not show the first.
    handler = ast.ExceptHandler(_helper("refusal"), None, [ast.Pass()])
    first = ast.Try([node, ast.Break()], [handler], [], [])
    return [ast.While(ast.Constant(True), [first, again, ast.Break()], [])]


def _can_run_twice(statement: Any, by_node: _Matches) -> bool:
    """Whether nothing has happened by the time that one of its changed calls is refused."""
    targets = getattr(statement, "targets", [])
    if len(targets) > 1 or any(isinstance(target, (ast.List, ast.Tuple)) for target in targets):
        return False
    parts = list(ast.iter_child_nodes(statement))
    is_stored = any(isinstance(part, ast.Subscript) for part in parts)
    if isinstance(statement.value, ast.Call) and not is_stored:
        # The outermost call comes last, and `refusal` tells whether it has begun.
        parts.remove(statement.value)
        parts += ast.iter_child_nodes(statement.value)
    return not any(_has_effects(part, by_node) for part in parts)


def _has_effects(node: ast.AST, by_node: _Matches) -> bool:
    def is_pure(call: ast.Call) -> bool:
        match = by_node.get(call)
        if getattr(call.func, "id", None) in _PURE_BUILTINS:
            return True
        return bool(
            match and match.change.form == CALL and not _CALLS_WITH_EFFECTS.search(match.name)
        )

    return any(
        not is_pure(part)
        if isinstance(part, ast.Call)
        else type(part).__name__ in _NODES_WITH_EFFECTS
        for part in ast.walk(node)
    )


def _wrapped(match: Match) -> Any:
    node, form = match.node, match.change.form
    if form == STORE:
        match.target.value = _placed_at(node, _helper("as_before", match.target.value))
        return node
    if form == CALL:
        is_simple = len(node.args) == 1 and not (
            node.keywords or isinstance(node.args[0], ast.Starred)
        )
        call = _helper("call_with_one" if is_simple else "call", node.func, *node.args)
        call.keywords = node.keywords
        return call
    if form == METHOD:
        node.func = _placed_at(
            node.func, _helper("member", node.func.value, ast.Constant(match.name))
        )
        return node
    if form == ATTRIBUTE:
        return _helper("member", match.owner, ast.Constant(match.name))
    if form == FORMAT:
        return _helper("formatted", node.left, node.right)
    if "." in match.name:
        return _helper("value", ast.Constant(match.change.source))
    return _helper("builtin", ast.Constant(match.name), ast.Constant(match.change.source))


def _helper(name: str, *arguments: ast.expr) -> ast.Call:
    function = ast.Attribute(ast.Name(HELPER, ast.Load()), name, ast.Load())
    return ast.Call(function, list(arguments), [])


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
