"""From a model of any kind to its graph."""

import contextlib
from typing import Any, NamedTuple, Optional, Sequence

from ..environment import quirks
from ..environment.optional import imported
from ..values import is_message
from ..wire import proto
from . import outlines

# TensorFlow and torch must not be imported for their types, so these only name what is meant.
Model = Any  # a graph, session, GraphDef, tf.function, Keras model or torch module
Example = Any  # arrays, tensors or tf.TensorSpecs, perhaps nested; a tuple is several arguments
Session = Any  # tf.Session or MonitoredSession
TensorOrName = Any  # tf.Tensor, or its name


class Traced(NamedTuple):
    """A TensorFlow model's graph, and what else is known about it."""

    graph_def: Any
    function: Any = None
    """The concrete function, for a TensorFlow 2 model."""
    session: Any = None
    inputs: Optional[Sequence[str]] = None
    outputs: Optional[Sequence[str]] = None


def graph_def(model: Model, example: Example, verbose: bool, strict: bool) -> bytes:
    """A serialized GraphDef."""
    if isinstance(model, bytes):
        try:
            proto.ParsedMessage(model)
        except proto.DecodeError as error:
            raise ValueError(f"tag 'graph': these bytes are not a GraphDef ({error})") from None
        return model
    torch = imported("torch")
    keras = imported("keras")
    is_torch = torch is not None and isinstance(model, torch.nn.Module)
    if keras is not None and hasattr(model, "stateless_call") and hasattr(model, "layers"):
        backend = keras.backend.backend()
        if backend != "tensorflow" and not (is_torch and example is not None):
            return outlines.graph_def(outlines.keras_layers(model, backend))
    if is_torch:
        if example is None:
            raise ValueError("tag 'graph': a torch module needs an example in input_to_model")
        try:
            from torch.utils.tensorboard._pytorch_graph import graph
        except (ImportError, TypeError):  # tensorboard is missing, or broken by protobuf.
            return outlines.graph_def(outlines.torch_ops(torch, model, example, strict))
        return bytes(graph(model, example, verbose, strict)[0].SerializeToString())
    message = trace(model, example).graph_def
    if verbose:
        print(message)
    return bytes(message.SerializeToString())


def trace(model: Model, example: Example) -> Traced:
    if is_message(model, "GraphDef"):
        return Traced(model)
    tf = imported("tensorflow")
    if tf is not None:
        if isinstance(model, tf.Graph):
            return Traced(model.as_graph_def(add_shapes=True))
        if hasattr(model, "run") and isinstance(getattr(model, "graph", None), tf.Graph):
            return Traced(model.graph.as_graph_def(add_shapes=True), session=model)
        if hasattr(model, "structured_outputs"):
            return Traced(model.graph.as_graph_def(add_shapes=True), function=model)
        if hasattr(model, "get_concrete_function"):
            arguments = example if isinstance(example, tuple) else (example,)
            return _trace_function(tf, model, () if example is None else arguments)
        if hasattr(model, "layers") and callable(model):
            return _trace_keras(tf, model, example)
    raise TypeError(
        "tag 'graph': expected a TensorFlow graph, session, GraphDef, tf.function, Keras model "
        f"or torch module, got {type(model).__name__}"
    )


def _trace_function(tf: Any, function: Any, arguments: Sequence[Any]) -> Traced:
    try:
        tensors = tf.nest.map_structure(lambda value: quirks.traceable(tf, value), tuple(arguments))
        concrete = function.get_concrete_function(*tensors)
    except (TypeError, ValueError) as error:
        if arguments:
            raise
        raise ValueError(
            "tag 'graph': this tf.function needs example arguments in input_to_model"
        ) from error
    return trace(concrete, example=None)


def _trace_keras(tf: Any, model: Model, example: Example) -> Traced:
    inputs = getattr(model, "inputs", None)
    if not quirks.eager_test(tf)() and inputs:
        # In graph mode the model is already in a graph, and Keras's session has its variables.
        session = quirks.v1(tf).keras.backend.get_session()
        return Traced(
            inputs[0].graph.as_graph_def(add_shapes=True),
            session=session,
            inputs=[tensor.name for tensor in inputs],
            outputs=[tensor.name for tensor in model.outputs],
        )
    if example is None:
        if not inputs:
            raise ValueError("tag 'graph': this Keras model needs an example in input_to_model")

        def spec(tensor: Any) -> Any:
            return tf.TensorSpec(tensor.shape, tensor.dtype, tensor.name.partition(":")[0])

        # `model.input` keeps the inputs' structure, such as a dict. A Sequential may lack it.
        is_single = len(inputs) == 1 and not isinstance(getattr(model, "input", None), dict)
        example = tf.nest.map_structure(spec, inputs[0] if is_single else model.input)

    # A model with several declared inputs takes them as one list.
    is_spread = isinstance(example, tuple) and len(inputs or ()) < 2

    def forward(*inputs: Any) -> Any:
        with _without_seed_updates(model):
            return model(*inputs, training=False)

    return _trace_function(tf, tf.function(forward), example if is_spread else (example,))


def _without_seed_updates(model: Any) -> Any:
    """Keras 3's recurrent layers advance their dropout seeds even when they do not train."""
    keras = imported("keras")
    if keras is None or not hasattr(model, "stateless_call") or not model.built:
        return contextlib.ExitStack()
    layers = model._flatten_layers()  # noqa: SLF001
    has_state = any(getattr(layer, "stateful", False) for layer in layers)
    return contextlib.ExitStack() if has_state else keras.StatelessScope()
