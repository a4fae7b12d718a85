"""The old paths to TensorBoard's readers and to its summary functions."""

from .engine.rows import ON_USE, Row

_READERS = "tensorboard.backend.event_processing"
_OLD_HOMES = ("python.summary", "tensorboard.backend", "tensorboard.backend.event_processing")
_SUMMARIES = """
    audio_pb custom_scalar custom_scalar_pb image_pb pr_curve pr_curve_pb pr_curve_raw_data_op
    pr_curve_raw_data_pb pr_curve_streaming_op
""".split()


def _row(path: str, source: str) -> Row:
    return Row(path, (source,), when=ON_USE, needs=("tensorboard",))


ROWS = [
    *(
        _row(f"tensorflow.{home}.{name}", f"{_READERS}.{name}")._replace(
            stand_in=f"{_READERS}.{name}"
        )
        for home in _OLD_HOMES
        for name in ("event_accumulator", "event_multiplexer")
    ),
    *(_row(f"tensorboard.summary.{name}", f"tensorboard.summary.v1:{name}") for name in _SUMMARIES),
]
