"""The names of `tf.compat.v1` under `tensorflow`: everywhere with `v1`, or else in old graphs.

There is one `tensorflow` module, so that code which has already imported it is patched too. A name
that the two versions disagree on gets its value from which code asks for it, so libraries such as
Keras keep seeing TensorFlow 2.
"""

import functools
import os
import sys
import types
from typing import Any, Callable, Dict

from ...environment import quirks
from ..detect import askers, evidence
from ..engine import two_values
from ..engine.hooks import after_import
from ..engine.journal import Journal
from ..engine.modules import LazyNames, MadeModule
from ..engine.rows import RowIndex
from ..originals import packages
from . import graph_era, rule


def switch_on(journal: Journal) -> None:
    """The option `v1`."""
    graph_era.start_everywhere(journal)
    after_import("tensorflow", functools.partial(_switch, journal), journal)


def watch_graphs(tf: Any, journal: Journal) -> None:
    """Let a graph that old code enters be one of TensorFlow 1's, while all else stays eager."""
    if not _is_tf2(tf):
        return
    enter = tf.Graph.as_default
    graph_class = tf.Graph

    @functools.wraps(enter)
    def as_default(graph: Any) -> Any:
        is_plain = type(graph) is graph_class and not graph_era.holds_everywhere()
        if is_plain and askers.first_asker(sys._getframe(1)).reaches_graph_names():
            graph_era.start_in(graph)
        return enter(graph)

    journal.set(graph_class, "as_default", as_default)
    graph_era.allow_old_graphs(functools.partial(_add_old_values, tf, journal), journal)


def allow_graph_name(caller: types.FrameType) -> bool:
    """Whether code that needs a graph name can have it.

    In eager mode such code would run with version 2's meaning of the other names, and might train
    differently. So it has to be in a graph, or in a library that makes its own.
    """
    if graph_era.holds_here():
        return True
    asker = askers.first_asker(caller)
    if asker.has_file and evidence.GRAPHS not in asker.eras():
        return False
    graphs = quirks.entered_graphs()
    if graphs and not graphs[0].building_function:
        graph_era.start_in(graphs[0])
        return True
    return asker.builds_graphs()


def _is_tf2(tf: Any) -> bool:
    return hasattr(tf, "compat") and not quirks.is_tf1(tf)


def _switch(journal: Journal, tf: Any) -> None:
    if not _is_tf2(tf):
        return
    v1 = tf.compat.v1
    _disable_v2_behavior(v1, journal)
    journal.set(v1.train, "summary_iterator", tf.train.summary_iterator)
    journal.set(v1.nn, "conv2d_transpose", _with_static_shape(v1.nn.conv2d_transpose, v1))
    from .feeds import taking_old_feeds

    journal.set(v1.Session.__base__, "run", taking_old_feeds(v1.Session.run))
    _add_old_values(tf, journal)
    if packages.missing(["tf_keras"]):
        journal.set(v1.nn, "rnn_cell", _module_without_keras_2("tensorflow.nn.rnn_cell"))

    # Folders with TensorFlow's own code stay. In 2.2 and 2.4, `keras` holds only the v2 API.
    own_code = set(os.listdir(os.path.dirname(sys.modules["tensorflow.python"].__path__[0])))
    modules = {name for name, x in _old_values(v1).items() if isinstance(x, types.ModuleType)}
    two_values.forward_imports("tensorflow", modules - (own_code - {"keras"}), journal)


def _disable_v2_behavior(v1: Any, journal: Journal) -> None:
    from tensorflow.python import tf2

    if tf2.enabled():
        if not quirks.is_eager_outside_functions():
            journal.on_undo(v1.disable_eager_execution)
        journal.on_undo(v1.enable_v2_behavior)
        # Eager execution refuses to start once there is a default graph.
        journal.on_undo(v1.reset_default_graph)
    v1.disable_v2_behavior()
    if os.environ.get("TF_ENABLE_CONTROL_FLOW_V2", "0") != "0":  # TensorFlow 1 obeyed this.
        v1.enable_control_flow_v2()


def _add_old_values(tf: Any, journal: Journal) -> None:
    if two_values.has_old_values(tf):
        return
    v1 = tf.compat.v1
    getters: Dict[str, Callable[[], Any]] = {
        name: lambda value=value: value  # type: ignore[misc]
        for name, value in _old_values(v1).items()
        if name not in vars(tf) or vars(tf)[name] is not value
    }
    getters["Tensor"] = functools.partial(quirks.tensor_class, v1)
    two_values.add_old_values(tf, getters, rule.sees_version_1, journal)


def _old_values(v1: Any) -> Dict[str, Any]:
    values = {name: getattr(v1, name) for name in dir(v1) if name[0] != "_" and name != "compat"}
    if packages.missing(["tf_keras"]):
        values["layers"] = _module_without_keras_2("tensorflow.layers")
    return values


def _module_without_keras_2(path: str) -> MadeModule:
    def explain(name: str) -> str:
        return f"{name} needs Keras 2: {packages.install_command(['tf_keras'])}"

    return MadeModule(path, LazyNames(RowIndex([]), explain))


def _with_static_shape(transpose: Callable[..., Any], v1: Any) -> Callable[..., Any]:
    @functools.wraps(transpose)
    def conv2d_transpose(*args: Any, **keywords: Any) -> Any:
        """TensorFlow 2 takes the batch size from the input, though `output_shape` gives it."""
        from tensorflow.python.framework.tensor_util import constant_value_as_shape

        output = transpose(*args, **keywords)
        if not v1.executing_eagerly() and output.op.type == "Conv2DBackpropInput":
            shape = constant_value_as_shape(output.op.inputs[0])
            if output.shape.is_compatible_with(shape):
                output.set_shape(shape)
        return output

    return conv2d_transpose
