"""The names that TensorFlow 1's `tf.keras` gave to variables, by which a `Saver` finds them."""

import contextlib
import functools
import re
import types
from typing import Any, Dict, List

from ..engine.hooks import after_import
from ..engine.journal import Journal

_SAVER_MODULE = "tensorflow.python.training.saver"
_SCOPE_OF_CELL = re.compile(r"/((gru|lstm|simple_rnn)_cell|stacked_rnn_cells)(_\d+)?(?=/)")


def switch_on(journal: Journal) -> None:
    for package in ("keras.src", "tf_keras.src"):
        for module in ("base_rnn", "stacked_rnn_cells"):
            action = functools.partial(_build_cells_in_the_layers_scope, journal)
            after_import(f"{package}.layers.rnn.{module}", action, journal)
    after_import(_SAVER_MODULE, functools.partial(_restore_either_name, journal), journal)


def _build_cells_in_the_layers_scope(journal: Journal, module: Any) -> None:
    """Keras 2 names `lstm/lstm_cell/kernel` what was `lstm/kernel`."""
    if hasattr(module, "backend"):  # Keras 3 has a module of the same name.
        journal.set(module, "backend", _WithoutNameScopes(module.backend))


class _WithoutNameScopes:
    def __init__(self, backend: Any) -> None:
        self._backend = backend

    def __getattr__(self, name: str) -> Any:
        return getattr(self._backend, name)

    def name_scope(self, name: str) -> Any:
        return contextlib.ExitStack()


def _restore_either_name(journal: Journal, module: Any) -> None:
    """A checkpoint that Keras 2 has written, with the scopes of cells, must load too."""
    restore = module.Saver.restore

    @functools.wraps(restore)
    def restore_either(self: Any, sess: Any, save_path: Any) -> Any:
        feeds = _names_in_checkpoint(sess.graph, save_path) if hasattr(sess, "graph") else {}
        if feeds:
            run = sess.run
            sess = types.SimpleNamespace(run=lambda op, own: run(op, {**own, **feeds}))
        return restore(self, sess, save_path)

    journal.set(module.Saver, "restore", restore_either)


def _names_in_checkpoint(graph: Any, path: Any) -> Dict[Any, List[str]]:
    """For each restoring op of the graph, the names to feed it in place of its own."""
    import tensorflow as tf

    try:
        stored = {name for name, _ in tf.train.list_variables(str(path))}
    except (tf.errors.OpError, ValueError):  # The Saver has its own words for this.
        return {}
    renamed: Dict[str, List[str]] = {}
    for name in filter(_SCOPE_OF_CELL.search, stored):
        renamed.setdefault(_SCOPE_OF_CELL.sub("", name), []).append(name)
    longer = {old: new[0] for old, new in renamed.items() if len(new) == 1 and old not in stored}
    if not longer:
        return {}
    feeds = {}
    for op in graph.get_operations():
        if op.type == "RestoreV2" and op.inputs[1].op.type == "Const":
            names = [name.decode() for name in op.inputs[1].op.get_attr("value").string_val]
            if not longer.keys().isdisjoint(names):
                feeds[op.inputs[1]] = [longer.get(name, name) for name in names]
    return feeds
