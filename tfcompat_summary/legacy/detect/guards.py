"""Recognises the ways in which code makes ready for a name to be missing.

A guard is a test of the version or for the name, an `except` for the lookup's error, or a catch-all
around a few statements. An `except` clause that raises or exits is no guard.
"""

import ast
import re
from typing import List, Optional, Sequence, Set

from .namespace import Namespace, is_named, last_word, string
from .source import ANY_ERROR, HERE, IMPORT_ERRORS, VERSION_TEST, Context, Handler

# These words test a version, if the test also names a library.
_TESTING_WORDS = re.compile(
    r"(?i)__version__|^version$|^(has|get)attr$|^find_spec$|executing_eagerly"
)
# These name the library themselves, as `is_tf2` does.
_VERSION_FLAGS = re.compile(r"(?i)tf_?(major|version)|(^|_)tf_?v?[12]$|^TYPE_CHECKING$")
# The result of one of these functions still tells what its argument told.
_CONVERSIONS = re.compile(
    r"(?i)version|^(bool|float|int|tuple|list|hasattr|map|parse|split|startswith|executing_eagerly)$|tf"
)
# A comparison with one of these tells two releases of TensorFlow 1 apart.
_EARLY_RELEASE = re.compile(r"(0\.\d+|1\.(\d|1[0-2]))(\.|$)")
_TAKES_ERRORS = {"assertRaises", "raises", "suppress"}
_MAX_PROBE_STATEMENTS = 3


def is_version_test(node: ast.AST, namespace: Namespace) -> bool:
    """Whether a variable that is given this value will tell the version of a library."""
    is_test = isinstance(node, (ast.BoolOp, ast.Compare, ast.Subscript, ast.UnaryOp)) or (
        isinstance(node, ast.Call) and _CONVERSIONS.search(last_word(node))
    )
    return bool(is_test) and under_test(node, namespace, Context()).guards_calls


def under_test(test: ast.AST, namespace: Namespace, context: Context) -> Context:
    """The context of a test, and of the branches between which it chooses."""
    nodes = list(ast.walk(test))
    words = _words(nodes)
    paths = {path for node in nodes if _is_name(node) for path in namespace.paths(node)}

    has_flag = VERSION_TEST in paths or any(map(_VERSION_FLAGS.search, words))
    calls_dir = any(isinstance(node, ast.Call) and last_word(node) == "dir" for node in nodes)
    if has_flag or calls_dir or any(map(_TESTING_WORDS.search, words)):
        texts = set(filter(None, map(string, nodes)))
        is_about_library = has_flag or any(map(namespace.is_library, paths | texts))
        guards_calls = is_about_library and not any(map(_EARLY_RELEASE.match, texts))
        return context._replace(is_guarded=True, guards_calls=context.guards_calls or guards_calls)
    imported = {
        path
        for path in filter(is_named, paths)
        if not (namespace.is_library(path) or path.startswith((HERE, "builtins.")))
    }
    return context._replace(conditions=context.conditions | imported) if imported else context


def under_handlers(handlers: Sequence[Handler], context: Context) -> Context:
    """The context of a block from which these handlers take errors."""
    for handler in (handler for handler in handlers if handler.goes_on):
        is_short = not handler.is_long
        if "AttributeError" in handler.errors and is_short:
            return context._replace(is_guarded=True, guards_calls=True)
        is_catch_all = is_short and handler.errors & ANY_ERROR
        if is_catch_all or handler.errors & {"AttributeError", *IMPORT_ERRORS}:
            context = context._replace(is_guarded=True)
    return context


def names_a_library(statements: Sequence[ast.stmt], namespace: Namespace) -> bool:
    names = (node for root in statements for node in ast.walk(root) if isinstance(node, ast.Name))
    return any(namespace.is_library(path) for node in names for path in namespace.lookup(node.id))


def handlers_of_try(node: ast.Try) -> List[Handler]:
    return [
        _handler(
            node.body,
            errors=_words_in(case.type) if case.type else ANY_ERROR,
            goes_on=not _gives_up(case.body[-1]),
        )
        for case in node.handlers
    ]


def handlers_of_with(node: ast.With) -> List[Handler]:
    managers = [_words_in(item.context_expr) for item in node.items]
    return [_handler(node.body, words, goes_on=True) for words in managers if words & _TAKES_ERRORS]


def is_main_test(test: ast.AST) -> bool:
    if not (isinstance(test, ast.Compare) and isinstance(test.ops[0], (ast.Eq, ast.In, ast.Is))):
        return False
    nodes = list(ast.walk(test))
    return "__name__" in _words(nodes) and "__main__" in map(string, nodes)


def _handler(body: List[ast.stmt], errors: Set[str], goes_on: bool) -> Handler:
    last = max(getattr(node, "lineno", 0) for node in ast.walk(body[-1]))
    work = [node for node in body if not isinstance(node, (ast.Import, ast.ImportFrom))]
    return Handler(
        lines=range(body[0].lineno, last + 1),
        errors=errors,
        goes_on=goes_on,
        is_long=len(work) > _MAX_PROBE_STATEMENTS,
    )


def _gives_up(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Raise) or "exit" in _words_in(statement)


def _is_name(node: ast.AST) -> bool:
    return isinstance(node, (ast.Attribute, ast.Name))


def _words_in(node: Optional[ast.AST]) -> Set[str]:
    return _words(list(ast.walk(node))) if node else set()


def _words(nodes: List[ast.AST]) -> Set[str]:
    return {getattr(node, "id", "") or getattr(node, "attr", "") for node in nodes} - {""}
