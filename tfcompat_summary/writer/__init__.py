"""SummaryWriter: checks and stamps each value, and sends it to a back end.

`base` holds its life cycle, and each other base class one family of calls.
"""

from .analysis import AnalysisCalls
from .basics import BasicCalls
from .experiment import ExperimentCalls
from .media import MediaCalls


class SummaryWriter(BasicCalls, MediaCalls, AnalysisCalls, ExperimentCalls):
    """Writes a TensorBoard run, through whichever TensorFlow there is, or through none.

    On every back end:

    1. When a call returns, the operating system has the bytes, unless `buffered`.
    2. Threads and forked children may share a writer, and it can be pickled.
    3. Writers never overwrite each other.
    4. A failed write raises OSError, and the writer stays usable.
    5. A writer that wrote nothing, or whose folder was deleted, gives a SummaryWarning.

    Values and steps may come from Python, numpy, TensorFlow, PyTorch or JAX. Without a
    step, a tag goes on from its previous one, starting at 0. `walltime` is in seconds
    since 1970, and is by default the present. Bad input raises TypeError or ValueError,
    and nothing of that call is written.

    `add_scalar`, `add_histogram`, `add_image`, `add_images`, `add_text`, `log` and
    `add_gradients` also work inside TensorFlow graphs. There they return an op, which a
    `tf.function` runs by itself on every call, and a TF 1 program gives to `session.run`.
    """

    @property
    def file_writer(self) -> "SummaryWriter":
        """Itself, for code that calls `file_writer.add_summary` on torch's writer."""
        return self

    def _get_file_writer(self) -> "SummaryWriter":
        return self
