"""`tf.train.summary_iterator`, for readers that know only `simple_value`.

A value holds either that or `tensor`, never both. So the paths that TensorFlow 2 still has,
under `compat.v1` and `tensorflow.python`, stay its own: their callers read `tensor`.
"""

from typing import Any, Dict, Iterator

from ..engine.sources import resolve

_EVENT = (
    "tensorflow.core.util.event_pb2:Event",
    f"{__package__}.protos:modules().event_pb2.Event",
)


def summary_iterator(path: Any) -> Iterator[Any]:
    """The `Event` messages of one file, with TensorFlow 2's scalars in `simple_value`."""
    from ...reader.records import payloads
    from ...reader.tensors import StoredTensor

    parse = resolve(_EVENT).FromString
    plugins: Dict[str, str] = {}  # Only a tag's first value has to name its plugin.
    for payload in payloads(path):
        event = parse(payload)
        for value in event.summary.value:
            if value.HasField("tensor"):
                plugin = plugins.setdefault(value.tag, value.metadata.plugin_data.plugin_name)
                if plugin == "scalars":
                    number = StoredTensor(value.tensor.SerializeToString()).number()
                    if number is not None:
                        value.simple_value = number
        yield event
