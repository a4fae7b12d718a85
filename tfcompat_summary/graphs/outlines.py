"""Graphs of nodes and edges alone, for models that no TensorFlow or tensorboard can draw."""

from typing import Any, Iterable, Iterator, List, NamedTuple

from ..wire import proto
from ..wire.fields import GraphDef, NodeDef


class Node(NamedTuple):
    name: str
    op: str
    inputs: List[str]


def graph_def(nodes: Iterable[Node]) -> bytes:
    def shown(name: str) -> str:  # TensorBoard reads a colon as the start of an index.
        return name.lstrip("/").replace(":", "_")

    encoded = []
    for name, op, inputs in nodes:
        node = proto.string(NodeDef.NAME, shown(name)) + proto.string(NodeDef.OP, op)
        node += b"".join(proto.string(NodeDef.INPUT, shown(source)) for source in inputs)
        encoded.append(proto.nested(GraphDef.NODE, node))
    return b"".join(encoded)


def keras_layers(model: Any, backend: str) -> Iterator[Node]:
    """A node for each layer of a Keras 3 model, going by its configuration."""
    try:
        layers = model.get_config()["layers"]
    except (KeyError, NotImplementedError) as error:
        raise ValueError(
            f"tag 'graph': on {backend}, only a Sequential or functional Keras model whose "
            f"layers have get_config can be drawn; this {type(model).__name__} is not one"
        ) from error
    previous: List[str] = []  # The layers of a Sequential name no inputs.
    for layer in layers:
        name = layer["config"]["name"]
        inputs = list(_sources(layer["inbound_nodes"])) if "inbound_nodes" in layer else previous
        yield Node(name, layer["class_name"], inputs)
        previous = [name]


def _sources(calls: Any) -> Iterator[str]:
    if isinstance(calls, dict) and "keras_history" in calls:
        yield calls["keras_history"][0]
    elif isinstance(calls, (dict, list, tuple)):
        for part in calls.values() if isinstance(calls, dict) else calls:
            yield from _sources(part)


def torch_ops(torch: Any, model: Any, example: Any, strict: bool) -> Iterator[Node]:
    """A node for each op of a traced module that depends on the input, grouped by submodule."""
    modes = [(module, module.training) for module in model.modules()]
    try:  # In training mode, tracing would change the statistics of batch normalization.
        traced = torch.jit.trace(model.eval(), example, strict=strict, check_trace=False)
    finally:
        for module, was_training in modes:
            module.training = was_training
    graph = traced.inlined_graph
    _, *inputs = graph.inputs()  # The first is the module itself.
    producers = {value.unique(): f"input/{value.debugName()}" for value in inputs}
    yield from (Node(name, "Placeholder", []) for name in producers.values())
    for number, op in enumerate(graph.nodes()):
        sources = [
            producers[value.unique()] for value in op.inputs() if value.unique() in producers
        ]
        if sources:
            scopes = op.scopeName().rpartition("/")[2].split(".")[1:]
            name = "/".join([type(model).__name__, *scopes, f"{op.kind().split(':')[-1]}_{number}"])
            producers.update((value.unique(), name) for value in op.outputs())
            yield Node(name, op.kind(), sources)
