"""A model as one `.pb` file, with its variables turned into constants."""

from typing import Any, List, NamedTuple, Optional, Sequence

from ..environment.optional import imported
from ..environment.quirks import freeze_function, v1
from ..errors import describe, warn
from ..pickles import pickled_as
from ..system import folders, paths
from . import endpoints, models
from .symbolic import OP_NAME


@pickled_as()
class FrozenGraph(NamedTuple):
    """The tensors to feed and to fetch, by names such as "x:0"."""

    inputs: List[str]
    outputs: List[str]


def export_frozen_graph(
    model: models.Model,
    path: paths.PathLike,
    input_to_model: models.Example = None,
    *,
    outputs: Optional[Sequence[models.TensorOrName]] = None,
    session: Optional[models.Session] = None,
) -> FrozenGraph:
    """Write a frozen GraphDef, for TensorFlow's tools.

    Outputs come in the order of `tf.nest.flatten`. A model that assigns to variables as it runs,
    such as a stateful RNN, is refused, and so is a Keras LSTM on TensorFlow 2.0.

    Args:
        model: A TF 1 session, graph or GraphDef, a `tf.function`, or a Keras model.
        path: The file to write.
        input_to_model: Example input or `tf.TensorSpec`s, for a function without a signature
            or a Keras model without declared inputs. A tuple is several arguments.
        outputs: The tensors, or their names, to keep of a TF 1 graph. By default, all that
            depend on a placeholder and that nothing but training uses.
        session: Holds the variables of a graph or GraphDef; by default, the default session.
    """
    tf = imported("tensorflow")
    if tf is None:
        raise TypeError("export_frozen_graph is for TensorFlow models, and none is imported")
    traced = models.trace(model, input_to_model)
    if traced.function is not None:
        if outputs is not None:
            raise ValueError("outputs is for TF 1 graphs; a function's outputs are what it returns")
        try:
            frozen = freeze_function(traced.function)
        except Exception as error:
            raise _unfreezable(error) from error
        graph_def = frozen.graph.as_graph_def()
        _drop_summary_ops(graph_def)
        # On TensorFlow 2.0, the frozen function has its inputs in a random order.
        kept = {tensor.name for tensor in frozen.inputs}
        inputs = [tensor.name for tensor in traced.function.inputs if tensor.name in kept]
        names = FrozenGraph(inputs, [tensor.name for tensor in frozen.outputs])
    else:
        wanted = _tensor_names(
            traced.outputs or endpoints.outputs(traced.graph_def) if outputs is None else outputs
        )
        session = session or traced.session or v1(tf).get_default_session()
        graph_def = _freeze(v1(tf), traced.graph_def, wanted, session)
        fed = [f"{node.name}:0" for node in endpoints.inputs(graph_def)]
        names = FrozenGraph([name for name in traced.inputs or () if name in fed] or fed, wanted)

    for node in graph_def.node:  # Without devices, the graph loads on any machine.
        node.device = ""
    _check(tf, graph_def, names)
    folder, name = folders.split(paths.resolve(path))
    folder.make()
    folder.write(name, graph_def.SerializeToString())
    return names


def _tensor_names(tensors: Any) -> List[str]:
    tensors = tensors if isinstance(tensors, (list, tuple)) else [tensors]
    names = [tensor if isinstance(tensor, str) else tensor.name for tensor in tensors]
    return [name if ":" in name else f"{name}:0" for name in names]


def _freeze(tf1: Any, graph_def: Any, outputs: List[str], session: Any) -> Any:
    ops = [name.partition(":")[0] for name in outputs]
    missing = set(ops) - {node.name for node in graph_def.node}
    if missing:
        raise ValueError(f"the graph has no node named {', '.join(sorted(missing))}")
    needed = tf1.graph_util.extract_sub_graph(graph_def, ops)
    if not any(node.op in ("Variable", "VariableV2", "VarHandleOp") for node in needed.node):
        return needed
    if session is None:
        raise ValueError("the graph has variables; pass the session that holds their values")
    if hasattr(session, "_tf_sess"):  # A MonitoredSession would run its hooks.
        session = session._tf_sess()  # noqa: SLF001
    return tf1.graph_util.convert_variables_to_constants(session, graph_def, ops)


def _drop_summary_ops(graph_def: Any) -> None:
    """Remove our summary ops, which would call back into this process before any output."""
    used = {source.partition(":")[0] for node in graph_def.node for source in node.input}
    for index, node in reversed(list(enumerate(graph_def.node))):
        if node.op == "PyFunc" and OP_NAME in node.name and node.name not in used:
            for other in graph_def.node:
                if f"^{node.name}" in other.input:
                    other.input.remove(f"^{node.name}")
            del graph_def.node[index]


def _check(tf: Any, graph_def: Any, names: FrozenGraph) -> None:
    """Load the graph as its user will, so that a broken one is refused before it is written."""
    with tf.Graph().as_default() as graph:
        try:
            tf.import_graph_def(graph_def, name="")
        except Exception as error:
            raise _unfreezable(error) from error
    for name in names.outputs:
        op, _, index = name.partition(":")
        if int(index) >= len(graph.get_operation_by_name(op).outputs):
            raise ValueError(f"the graph has no tensor named {name}")
    library = graph_def.library.function
    nodes = [*graph_def.node, *(node for function in library for node in function.node_def)]
    called = {node.attr["f"].func.name for node in nodes if "f" in node.attr}
    lost = called - {function.signature.name for function in library}
    if lost:  # This happens to an LSTM on TensorFlow 2.0.
        raise ValueError(f"cannot freeze this model: TensorFlow loses its function {min(lost)}")
    calls = [node.name for node in nodes if "PyFunc" in node.op]
    if calls:
        warn(f"the frozen graph calls Python in {calls[0]}, so it runs only in this process")


def _unfreezable(error: Exception) -> ValueError:
    return ValueError(
        "cannot freeze this model, most likely because it assigns to variables as it runs, "
        f"as a stateful RNN or batch normalization in training does ({describe(error)})"
    )
