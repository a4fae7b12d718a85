"""Brings the calls of TensorFlow's own `tf.summary` into a run of ours, while that is the default.

Each such call ends in an op that takes the default writer's resource. A real resource would need a
second file in the run, with a buffer of its own. So TensorFlow's default is a stand-in, and the
functions that make those ops are wrapped: given a stand-in, they write here.
"""

import functools
from typing import Any, Callable, Dict

from ..encoders import tensor as tensors
from ..encoders.serialized import of_event, of_summary
from ..environment.optional import import_submodule, imported
from ..graphs.symbolic import must_defer
from ..values import to_array
from ..wire import fields, proto
from .run_writer import RunWriter


class StandIn:
    """A writer of ours, as TensorFlow's default writer and as the resource of that."""

    def __init__(self, writer: Any, run: RunWriter) -> None:
        _wrap_ops()
        self.writer = writer
        self.run = run

    @property
    def _resource(self) -> "StandIn":
        return self

    def flush(self) -> Any:
        self.writer.flush()
        return imported("tensorflow").no_op()

    def write(self, tag: str, write: Callable[..., None], *arguments: Any) -> Any:
        """Call `write(run, *arguments)`, or in a graph return an op that does."""
        if self.run.options is not None:
            if must_defer(arguments, step=0):
                return self.run.defer(tag, write, self.run, *arguments)
            write(self.run, *arguments)
        return imported("tensorflow").no_op()


def write_tensor(run: RunWriter, tag: str, data: Any, step: Any, metadata: Any) -> None:
    """Write any tensor, with the bytes of its SummaryMetadata, as `tf.summary.write` does."""
    content = tensors.summary_of(tag, data, _joined(metadata or b""))
    run.write_serialized([tag], content, step, wall_time=None)


def _write_summaries(run: RunWriter, step: Any, summaries: Any) -> None:
    parts = of_summary(_joined(summaries))  # Joined messages are one message, with all the values.
    run.write_serialized(parts.tags, parts.content, step, wall_time=None)


def _write_graph(run: RunWriter, step: Any, graph_def: Any) -> None:
    content = proto.nested(fields.Event.GRAPH_DEF, _joined(graph_def))
    run.write_serialized([], content, step, wall_time=None)


def _write_event(run: RunWriter, event: Any) -> None:
    parts = of_event(_joined(event))
    run.write_serialized(parts.tags, parts.content, parts.step, parts.wall_time)


def _joined(strings: Any) -> bytes:
    return strings if isinstance(strings, bytes) else b"".join(to_array("summary", strings).flat)


def _replacements() -> Dict[str, Callable[..., Any]]:
    """What each op does for a stand-in. The arguments are those of the op."""
    v1_ops = import_submodule("tensorflow.python.ops.gen_logging_ops")

    def encoded_by(encode: Callable[..., Any]) -> Callable[..., Any]:
        return lambda to, step, tag, *values, **options: to.write(
            tag, _write_summaries, step, encode(tag, *values, **options)
        )

    def encode_images(tag: str, images: Any, bad_color: Any, max_images: int) -> Any:
        def encode() -> Any:
            return v1_ops.image_summary(tag, images, max_images)

        tf = imported("tensorflow")
        # This op runs only in a graph.
        return tf.compat.v1.wrap_function(encode, [])() if tf.executing_eagerly() else encode()

    return {
        "write_summary": lambda to, step, data, tag, metadata: to.write(
            tag, write_tensor, tag, data, step, metadata
        ),
        "write_raw_proto_summary": lambda to, *given: to.write("summary", _write_summaries, *given),
        "write_graph_summary": lambda to, *given: to.write("graph", _write_graph, *given),
        "import_event": lambda to, event: to.write("event", _write_event, event),
        "flush_summary_writer": StandIn.flush,
        # These four serve `tf.contrib.summary`, and Keras up to TensorFlow 2.4.
        "write_scalar_summary": encoded_by(v1_ops.scalar_summary),
        "write_histogram_summary": encoded_by(v1_ops.histogram_summary),
        "write_audio_summary": encoded_by(v1_ops.audio_summary_v2),
        "write_image_summary": encoded_by(encode_images),
    }


@functools.lru_cache(maxsize=None)
def _wrap_ops() -> None:
    import_submodule("tensorflow.python.ops.summary_ops_v2").SummaryWriter.register(StandIn)
    ops = import_submodule("tensorflow.python.ops.gen_summary_ops")
    for name, replacement in _replacements().items():
        setattr(ops, name, _either(getattr(ops, name), replacement))


def _either(original: Callable[..., Any], replacement: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(original)
    def make_op(writer: Any, *arguments: Any, **keywords: Any) -> Any:
        if not isinstance(writer, StandIn):
            return original(writer, *arguments, **keywords)
        keywords.pop("name", None)
        return replacement(writer, *arguments, **keywords)

    return make_op
