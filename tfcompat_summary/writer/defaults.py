"""Each thread's default writer, step and condition, by which the functions of `summary` write.

TensorFlow's own defaults are set along with them. So a library's `tf.summary` calls reach the same
run, and `strategy.run` carries the defaults into the threads of its replicas.
"""

import contextlib
import threading
from types import SimpleNamespace
from typing import Any, Generic, Iterator, List, Tuple, TypeVar

from ..environment import quirks
from ..environment.quirks import not_converted
from .run_writer import RunWriter
from .tensorflow_calls import StandIn

_Writer = TypeVar("_Writer")


class _Defaults(threading.local):
    writer: Any = None
    step: Any = None  # It may be a variable, which is read at each write.
    condition: Any = True
    scope = ""  # The name scope of the stand-in for TensorFlow. The real one tracks its own.
    is_later_replica = False

    def __init__(self) -> None:
        """This runs in each thread, at its first use of the defaults."""
        theirs = quirks.summary_state()
        replica = theirs and quirks.replica()
        if replica:
            self.writer = theirs.writer.writer if isinstance(theirs.writer, StandIn) else None
            self.step = theirs.step
            self.condition = True if theirs.is_recording is None else theirs.is_recording
            self.is_later_replica = replica.number > 0


current = _Defaults()


def _tensorflows() -> Any:
    """TensorFlow's defaults for this thread, or without those an object that nobody reads."""
    return quirks.summary_state() or SimpleNamespace(writer=None, step=None, is_recording=None)


@not_converted
def set_step(step: Any) -> None:
    current.step = _tensorflows().step = step


@not_converted
def set_default(writer: Any, run: RunWriter, step: Any) -> None:
    current.writer = writer
    theirs = quirks.summary_state()
    if theirs is not None:
        theirs.writer = StandIn(writer, run)
    if step is not None:
        set_step(step)


@not_converted
@contextlib.contextmanager
def recording_if(condition: Any) -> Iterator[None]:
    theirs = _tensorflows()
    outer = current.condition, theirs.is_recording
    current.condition = theirs.is_recording = condition
    try:
        yield
    finally:
        current.condition, theirs.is_recording = outer


class AsDefault(Generic[_Writer]):
    """Sets the default for a `with` block.

    A generator would not do: programs call `as_default().__enter__()` and drop the result,
    and collecting a generator ends its block.
    """

    def __init__(self, writer: _Writer, run: RunWriter, step: Any) -> None:
        self._writer = writer
        self._run = run
        self._step = step
        self._outer: List[List[Tuple[Any, Any]]] = []

    @not_converted
    def __enter__(self) -> _Writer:
        self._outer.append([(each.writer, each.step) for each in (current, _tensorflows())])
        set_default(self._writer, self._run, self._step)
        return self._writer

    @not_converted
    def __exit__(self, *_: object) -> None:
        for defaults, (writer, step) in zip((current, _tensorflows()), self._outer.pop()):
            defaults.writer = writer
            if self._step is not None:
                defaults.step = step
