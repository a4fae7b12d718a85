"""`tf.summary` as TensorFlow 2 has it, on every TensorFlow and on none.

from tfcompat_summary import summary

with summary.create_file_writer("runs/a").as_default(step=4):
    summary.scalar("loss", 0.3)

Each writing call takes `name`, which becomes the tag under TensorFlow's name scope; `step`, which
is by default that of `as_default` or `experimental.set_step`; and a `description` in Markdown.
It returns whether it wrote. In a `tf.function`, or given the tensors of a graph, it returns an
op. Bad input, or a missing step, raises TypeError or ValueError.
"""

import functools
from typing import Any, ContextManager, Optional

from ..encoders import scalar as scalars
from ..encoders import text as texts
from ..encoders import tf2_forms
from ..encoders.value import metadata, refusal
from ..environment.quirks import not_converted
from ..system.paths import PathLike
from ..values import to_float, to_text
from ..writer import RunWriter, SummaryWriter
from ..writer.arguments import ArrayLike, Scalar, Step, Text
from ..writer.defaults import current, recording_if
from . import experimental
from .recording import condition, record, write_scalar

__all__ = [
    "audio",
    "create_file_writer",
    "create_noop_writer",
    "experimental",
    "flush",
    "histogram",
    "image",
    "record_if",
    "scalar",
    "should_record_summaries",
    "text",
]


@not_converted
def create_file_writer(
    logdir: PathLike,
    max_queue: Optional[int] = None,
    flush_millis: Optional[float] = None,
    filename_suffix: Optional[str] = None,
    name: Optional[str] = None,
    experimental_trackable: bool = False,
    experimental_mesh: object = None,
) -> SummaryWriter:
    """A SummaryWriter for the folder or URL `logdir`.

    `max_queue` and `flush_millis` matter only to a remote folder: a local one gets each value at
    once. The last three arguments describe TensorFlow's own resource, and change nothing.
    """
    if logdir is None:
        raise ValueError("create_file_writer needs a logdir; for none, use create_noop_writer")
    if hasattr(logdir, "dtype"):
        logdir = to_text("logdir", logdir)
    seconds = None if flush_millis is None else to_float("flush_millis", flush_millis) / 1000
    return SummaryWriter(
        logdir or ".", max_queue=max_queue, flush_secs=seconds, filename_suffix=filename_suffix
    )


@not_converted
def create_noop_writer() -> SummaryWriter:
    """A writer under which summaries are dropped without a warning."""
    return SummaryWriter(write_to_disk=False)


@not_converted
def scalar(name: str, data: Scalar, step: Step = None, description: Optional[str] = None) -> Any:
    """Write one number."""
    if description:
        return record(_write_described_scalar, name, data, step, description)
    return record(write_scalar, name, data, step)


@not_converted
def histogram(
    name: str,
    data: ArrayLike,
    step: Step = None,
    buckets: Optional[int] = None,
    description: Optional[str] = None,
) -> Any:
    """Write the distribution of real numbers in any shape, in 30 `buckets` by default."""
    return record(_write_histogram, name, data, step, description, buckets)


@not_converted
def image(
    name: str,
    data: ArrayLike,
    step: Step = None,
    max_outputs: int = 3,
    description: Optional[str] = None,
) -> Any:
    """Write the first `max_outputs` of NHWC images. Floats run from 0 to 1, integers to 255."""
    return record(_write_images, name, data, step, description, max_outputs)


@not_converted
def audio(
    name: str,
    data: ArrayLike,
    sample_rate: Scalar,
    step: Step = None,
    max_outputs: int = 3,
    encoding: Optional[str] = None,
    description: Optional[str] = None,
) -> Any:
    """Write the first `max_outputs` of (clips, frames, channels), with samples from -1 to 1."""
    if encoding not in (None, "wav"):
        raise refusal(name, f"the only encoding is 'wav', not {encoding!r}")
    return record(_write_audio, name, data, step, description, sample_rate, max_outputs)


@not_converted
def text(name: str, data: Text, step: Step = None, description: Optional[str] = None) -> Any:
    """Write Markdown: a string, or a list or table of them."""
    return record(_write_text, name, data, step, description)


@not_converted
def record_if(condition: Any) -> ContextManager[None]:
    """Within a `with` block, write only if this bool, tensor or function's result is true."""
    return recording_if(condition)


@not_converted
def should_record_summaries() -> Any:
    """Whether a call would write now. In a graph, a tensor if `record_if` was given one."""
    return condition()


@not_converted
def flush(writer: Optional[SummaryWriter] = None, name: Optional[str] = None) -> None:
    """Flush `writer`, or the default writer if there is one. `name` changes nothing."""
    writer = writer or current.writer
    if writer is not None:
        writer.flush()


def _write_described_scalar(run: RunWriter, tag: str, data: Any, step: Any, text: str) -> None:
    run.write_values([scalars.encode(tag, data, run.warn, description=text)], step, wall_time=None)


def _write_text(run: RunWriter, tag: str, data: Any, step: Any, description: Any) -> None:
    value = texts.encode(tag, data)
    if description:  # protobuf merges this second metadata field into the value's own.
        value = value._replace(content=value.content + metadata("text", description=description))
    run.write_values([value], step, wall_time=None)


def _write_form(
    form: tf2_forms.TensorForm,
    run: RunWriter,
    tag: str,
    data: Any,
    step: Any,
    description: Any,
    *rest: Any,
) -> None:
    run.write_values([form.encode(tag, data, description, run.warn, *rest)], step, wall_time=None)


_write_histogram = functools.partial(_write_form, tf2_forms.HISTOGRAM)
_write_images = functools.partial(_write_form, tf2_forms.IMAGES)
_write_audio = functools.partial(_write_form, tf2_forms.AUDIO)
