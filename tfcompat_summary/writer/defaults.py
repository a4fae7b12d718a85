"""Each thread's default writer, step and condition, by which the functions of `summary` write.

TensorFlow's own defaults are set along with them. So a library's `tf.summary` calls reach the same
run, and `strategy.run` carries the defaults into the threads of its replicas.
"""

import contextlib
import functools
import sys
import threading
from types import SimpleNamespace
from typing import Any, Generic, Iterator, List, NamedTuple, Optional, Tuple, TypeVar

from ..environment import quirks
from ..environment.quirks import not_converted
from ..legacy.engine.hooks import after_import
from ..legacy.engine.journal import Journal
from .run_writer import RunWriter
from .tensorflow_calls import StandIn

_Writer = TypeVar("_Writer")


class _Defaults(threading.local):
    writer: Any = None
    run: Optional[RunWriter] = None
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
            self.run = self.writer and theirs.writer.run
            self.step = theirs.step
            self.condition = True if theirs.is_recording is None else theirs.is_recording
            self.is_later_replica = replica.number > 0


current = _Defaults()


def _tensorflows() -> Any:
    """TensorFlow's defaults for this thread, or without those an object that nobody reads."""
    return quirks.summary_state() or SimpleNamespace(writer=None, step=None, is_recording=None)


def _pass_on(theirs: Any) -> None:
    """Give our defaults to a TensorFlow that was imported after they were set."""
    if theirs is not None:
        theirs.writer = current.run and StandIn(current.writer, current.run)
        theirs.step = current.step


@functools.lru_cache(maxsize=None)
def _pass_on_at_import() -> None:
    after_import("tensorflow", lambda _: _pass_on(quirks.summary_state_at_import()), Journal())


@not_converted
def set_step(step: Any) -> None:
    current.step = _tensorflows().step = step


@not_converted
def set_default(writer: Any, run: RunWriter, step: Any) -> None:
    current.writer = writer
    current.run = run
    theirs = quirks.summary_state()
    if theirs is not None:
        theirs.writer = StandIn(writer, run)
    elif "tensorflow" not in sys.modules:
        _pass_on_at_import()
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


class _Saved(NamedTuple):
    writer: Any
    step: Any
    run: Optional[RunWriter] = None


class AsDefault(Generic[_Writer]):
    """Sets the default for a `with` block.

    A generator would not do: programs call `as_default().__enter__()` and drop the result,
    and collecting a generator ends its block.
    """

    def __init__(self, writer: _Writer, run: RunWriter, step: Any) -> None:
        self._writer = writer
        self._run = run
        self._step = step
        self._outer: List[Tuple[_Saved, Optional[_Saved]]] = []

    @not_converted
    def __enter__(self) -> _Writer:
        theirs = quirks.summary_state()
        ours = _Saved(current.writer, current.step, current.run)
        self._outer.append((ours, theirs and _Saved(theirs.writer, theirs.step)))
        set_default(self._writer, self._run, self._step)
        return self._writer

    @not_converted
    def __exit__(self, *_: object) -> None:
        ours, theirs = self._outer.pop()
        current.run = ours.run
        self._restore(current, ours)
        if theirs is None:
            _pass_on(quirks.summary_state())
        else:
            self._restore(quirks.summary_state(), theirs)

    def _restore(self, defaults: Any, saved: _Saved) -> None:
        defaults.writer = saved.writer
        if self._step is not None:
            defaults.step = saved.step
