"""A model as one `.pb` file, with its variables turned into constants."""

from typing import Any, Dict, List, NamedTuple, Optional, Sequence, Set

from .. import folders, paths
from ..detect import imported
from ..errors import warn
from . import models
from .symbolic import v1

# Ops that are no part of a model's prediction, and so end the search for its outputs.
_TRAINING_SCOPES = ("gradients", "save", "report_uninitialized")
_TRAINING_OPS = ("Apply", "Assign", "ResourceApply", "Scatter", "NoOp", "PyFunc", "Assert")


class FrozenGraph(NamedTuple):
    """The tensors to feed and to fetch, by names such as "x:0"."""

    inputs: List[str]
    outputs: List[str]


def export_frozen_graph(
    model: Any,
    path: paths.PathLike,
    input_to_model: Any = None,
    *,
    outputs: Optional[Sequence[Any]] = None,
    session: Any = None,
) -> FrozenGraph:
    """Write a frozen GraphDef, for TensorFlow's tools.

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
        from tensorflow.python.framework.convert_to_constants import (
            convert_variables_to_constants_v2,
        )

        if outputs is not None:
            raise ValueError("outputs is for TF 1 graphs; a function's outputs are what it returns")
        frozen = convert_variables_to_constants_v2(traced.function)
        graph_def = frozen.graph.as_graph_def()
        names = FrozenGraph([t.name for t in frozen.inputs], [t.name for t in frozen.outputs])
    else:
        wanted = _tensor_names(
            traced.outputs or _find_outputs(traced.graph_def) if outputs is None else outputs
        )
        session = session or traced.session or v1(tf).get_default_session()
        graph_def = _freeze(v1(tf), traced.graph_def, wanted, session)
        fed = [f"{node.name}:0" for node in graph_def.node if node.op == "Placeholder"]
        names = FrozenGraph([name for name in traced.inputs or () if name in fed] or fed, wanted)

    for node in graph_def.node:  # So that it loads on a machine with other devices.
        node.device = ""
    folder, name = folders.split(paths.resolve(path))
    folder.make()
    folder.write(name, graph_def.SerializeToString())
    return names


def _tensor_names(tensors: Any) -> List[str]:
    tensors = tensors if isinstance(tensors, (list, tuple)) else [tensors]
    names = [each if isinstance(each, str) else each.name for each in tensors]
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
    return tf1.graph_util.convert_variables_to_constants(session, graph_def, ops)


def _find_outputs(graph_def: Any) -> List[str]:
    users: Dict[str, List[Any]] = {}
    for node in graph_def.node:
        for source in node.input:
            users.setdefault(source.lstrip("^").partition(":")[0], []).append(node)

    def downstream(start: List[Any], allowed: Any) -> Set[str]:
        seen, stack = {node.name for node in start}, list(start)
        while stack:
            for user in users.get(stack.pop().name, ()):
                if user.name not in seen and allowed(user):
                    seen.add(user.name)
                    stack.append(user)
        return seen

    training = downstream([node for node in graph_def.node if _is_training(node)], bool)
    placeholders = [node for node in graph_def.node if node.op == "Placeholder"]
    live = downstream(placeholders, lambda node: node.name not in training)
    found = [
        node.name
        for node in graph_def.node
        if node.name in live
        and node.op not in ("Placeholder", "Shape")
        and not any(user.name in live and user.op != "Shape" for user in users.get(node.name, ()))
    ]
    if not found:
        raise ValueError("cannot tell this graph's outputs; name them with outputs=")
    if any(node.op.startswith(("Apply", "ResourceApply")) for node in graph_def.node):
        warn(f"the graph ends in {', '.join(found)}; if that is its loss, choose with outputs=")
    return found


def _is_training(node: Any) -> bool:
    in_scope = any(
        part.rstrip("_0123456789") in _TRAINING_SCOPES for part in node.name.split("/")[:-1]
    )
    return in_scope or node.op.startswith(_TRAINING_OPS) or "Summary" in node.op
