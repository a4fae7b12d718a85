"""The internal writer: it resolves tags, stamps events and sends them to the event log.

Forks and pickles make copies of a writer, so each piece of state is kept in one of three places:

- On disk: whether a folder has been purged, and which hyperparameters it holds. All copies put
  the same `writer_id` into their files' names. They look at the disk under a lock, and cache only
  answers that cannot change.
- In the process: open files, their locks, buffers and timers. A copy starts with none of them.
- In the writer: its options, and each tag's last step and kind. A copy takes these along.
"""

import functools
import math
import os
import threading
import time
import weakref
from sys import modules
from typing import Any, Callable, Dict, List, Mapping, NamedTuple, Optional, Sequence, Tuple

from ..backends import python
from ..backends.base import BackendName
from ..encoders import row, scalar
from ..encoders.scalar import PACK_ERRORS
from ..encoders.value import Value, check_size, summary_field
from ..environment import quirks
from ..environment.optional import imported
from ..errors import program_is_failing, warn
from ..eventlog import sharing
from ..eventlog.buffer import Buffer, RemoteBuffer
from ..eventlog.event_log import DiscardingLog, EventLog
from ..graphs import scalar_groups, symbolic
from ..graphs.scalar_groups import Point
from ..graphs.symbolic import must_defer
from ..system import folders, locks, paths
from ..system.processes import at_end
from ..values import (
    MAX_STEP,
    MIN_STEP,
    NUMBER_TYPES,
    NumberRow,
    check_tag,
    to_float,
    to_step,
    to_wall_time,
)
from ..wire import event, fields, proto
from . import earlier
from .tags import TagRegistry

# Past these sizes the caches start afresh, so that endless new tags cannot fill the memory.
_MAX_TEMPLATES = 10_000
_MAX_ROW_TEMPLATES = 64

_NUMBER_TYPES = NUMBER_TYPES.keys()  # This view also sees the types that are added later.

# The tag as it is stored, and the encoder of its events.
_Template = Tuple[str, Callable[[float, int, float], bytes]]


class Options(NamedTuple):
    """How a run's files are written. SummaryWriter's constructor describes each field."""

    backend: str
    filename_suffix: str
    purge_step: Any
    resume: bool
    buffered: Optional[bool]
    max_queue: Optional[int]
    flush_secs: Optional[float]


class RunWriter:
    """Writes one run on behalf of a public object, such as a SummaryWriter.

    Args:
        owner: That object. This writer ends when it is collected, or when Python exits.
        logdir: The run's absolute path or URL.
        options: If None, each value is checked and nothing is stored.
        tags: The steps and kinds to go on from.
        writer_id: For a pickled copy or a sub-run, the id of the writer that it came from.
        parent: For a sub-run, the writer whose buffer it shares.
    """

    def __init__(
        self,
        owner: object,
        logdir: str,
        options: Optional[Options],
        tags: Optional[TagRegistry] = None,
        writer_id: Optional[str] = None,
        parent: Optional["RunWriter"] = None,
    ) -> None:
        self.logdir = logdir
        self.options = options
        self.tags = tags or TagRegistry()
        self.warn = self.tags.warn
        self._steps = self.tags.steps
        self.default_step: Optional[int] = None
        self.default_time: Optional[float] = None
        self._owner = weakref.ref(owner)
        self._pid = os.getpid()
        self._templates: Dict[str, _Template] = {}
        self._row_templates: Dict[Tuple[Any, ...], scalar.RowTemplate] = {}
        self._ops_never_run: Dict[object, str] = {}
        self._warn_if_empty = False
        self._is_pickled: bool = parent._is_pickled if parent else writer_id is not None  # noqa: SLF001
        self._is_sub_run = parent is not None
        if options is None:
            self._log: EventLog = DiscardingLog([python.load(os.curdir)], suffix="", writer_id="")
            self._buffer: Optional[Buffer] = None
        else:
            self._log = self._join(options, writer_id or os.urandom(4).hex())
            self._buffer = parent._buffer if parent else self._new_buffer(options)  # noqa: SLF001
        self.writer_id = writer_id or self._log.writer_id
        self._send: Callable[[bytes], None] = self._log.write
        if self._buffer is not None:
            self._send = functools.partial(self._buffer.write, self._log)
        if writer_id is not None and options is not None:
            at_end(owner, self.end)

    def _join(self, options: Options, writer_id: str) -> EventLog:
        backend = options.backend
        suffix = options.filename_suffix
        log = sharing.join(self, self.logdir, backend, suffix, writer_id, is_copy=self._is_pickled)
        log.flush_secs = min(log.flush_secs, _flush_secs(options))
        return log

    def _new_buffer(self, options: Options) -> Optional[Buffer]:
        limit = options.max_queue
        if paths.is_remote(self.logdir):
            if options.buffered is None or options.buffered:
                return RemoteBuffer(math.inf if limit is None else limit, _flush_secs(options))
        elif options.buffered and not self._is_pickled:  # Workers are often ended without notice.
            return Buffer(1000 if limit is None else limit, _flush_secs(options), self._log.lock)
        return None

    def open(self) -> None:
        """Make the file now, so that a bad folder fails before the training, not after it."""
        options = self.options
        if options is None:
            return
        try:
            if options.purge_step is None:
                # A folder that was cleared for a new writer must not get the old points back.
                self._log.open(restore=False)
            else:
                purge_step = to_step("purge_step", options.purge_step, self.warn)
                self.options = options._replace(purge_step=purge_step)
                self.writer_id = os.urandom(4).hex()  # The shared log may have an older id.
                self._log.use_writer_id(self.writer_id)
                self._log.restart(purge_step)
        except BaseException:
            self._log.leave(self)
            raise
        # Finalizers run in reverse order. Ours is registered after the file is opened, so that it
        # runs before the one that closes a remote driver's session.
        at_end(self._owner(), self.end)
        self._warn_if_empty = True
        if options.resume:
            self.publish()
            self.tags.resume_from(self.logdir)

    def sub_run(self, owner: object, path: str, tags: Optional[TagRegistry]) -> "RunWriter":
        """A writer for a folder below this one.

        `tags` is None when the sub-run is first used. Our `purge_step` and `resume` then apply.
        """
        assert self.options is not None
        options = self.options
        folder = folders.at(path)
        if folder.is_local:  # Only our own back end can close a file and go on with it.
            options = options._replace(backend="python")
            folder.make()
        child = RunWriter(owner, path, options, tags, self.writer_id, parent=self)
        child._log.use_writer_id(self.writer_id)
        if tags is None and options.purge_step is not None:
            with locks.exclusive(path):
                files = [name for name in folder.names() if "tfevents" in name]
                if files and not any(self.writer_id in name for name in files):
                    child._log.restart(options.purge_step)
        if tags is None and options.resume:
            child.publish()
            child.tags.resume_from(path)
        return child

    def state(self) -> Dict[str, Any]:
        """The plain values from which `from_state` makes a copy of this writer."""
        return {
            "logdir": self.logdir,
            "options": self.options and dict(self.options._asdict()),
            "tags": self.tags.state(),
            "writer_id": self.writer_id,
        }

    @classmethod
    def from_state(cls, owner: object, state: Mapping[str, Any]) -> "RunWriter":
        options = state["options"] and Options(**state["options"])
        tags = TagRegistry.from_state(state["tags"])
        return cls(owner, state["logdir"], options, tags, state["writer_id"])

    def is_copy(self) -> bool:
        """Whether this writer was unpickled, or inherited by a forked child."""
        return self._is_pickled or self._pid != os.getpid()

    @property
    def backend(self) -> BackendName:
        return self._log.backend

    def file_path(self) -> str:
        """The file that the next write goes to."""
        file = self._log.open()
        return file.folder.join(file.name)

    def lock(self) -> "threading.RLock":
        """The lock to hold when several actions must not be interleaved with other threads'."""
        return self._log.lock() if self._buffer is None else self._buffer.lock()

    def allow_empty(self) -> None:
        """Skip the warning that nothing was written, as when the data went to other files."""
        self._warn_if_empty = False

    def flush(self) -> None:
        """Write what a buffer holds, and check that the event file is still there."""
        if self._buffer is not None:
            self._buffer.flush()
        self._log.check()
        self.publish()

    def publish(self) -> None:
        """On a mounted store, make what has been written readable."""
        self._log.publish()

    def suspend(self) -> None:
        """Flush, and release the open file until the next write."""
        self.flush()
        self._log.suspend()

    def close(self) -> None:
        self.flush()
        self._leave()

    def end(self) -> None:
        """Close at exit or on collection. A deleted file stays deleted, and buffering stops."""
        if self._owner() is not None and self in self._log.users:
            earlier.load_reader()  # A `__del__` may still call `add_hparams`.
        if self._buffer is None or self._buffer.end():
            self._leave()

    def _leave(self) -> None:
        is_empty, self._warn_if_empty = self._warn_if_empty, False
        self._log.leave(self)
        if self._is_pickled and self._is_sub_run and not paths.is_remote(self.logdir):
            self._log.suspend()  # The log stays for the next copy, but its file need not be open.
        tags = ", ".join(map(repr, sorted(set(self._ops_never_run.values()))))
        self._ops_never_run.clear()
        # A forked child leaves the warnings to its parent.
        if self.options is None or self._pid != os.getpid() or program_is_failing():
            return
        subject = f"the SummaryWriter for {self.logdir}"
        if tags:
            warn(f"{subject} ends, and its ops for {tags} never ran; give them to session.run")
        elif is_empty and not (
            self._log.copies_wrote() or earlier.copies_wrote_below(self.logdir, self.writer_id)
        ):
            warn(f"{subject} ends with nothing written")

    def defer(self, tag: str, function: Callable[..., Any], *arguments: Any) -> Any:
        """An op that calls `function(*arguments)` each time it runs, with arrays for tensors."""
        if symbolic.in_later_replica():
            self.warn(
                f"tag {tag!r}: under strategy.run only the first replica's value is written; "
                "for the values of all, write what strategy.reduce returns",
                "replicas",
            )
            return imported("tensorflow").constant(False)
        token = object()

        # The op holds the owner, so that this writer does not end while the op can still run.
        def call(*values: Any, _owner: object = self._owner()) -> None:
            self._ops_never_run.pop(token, None)
            function(*values)

        op = symbolic.defer(check_tag(tag), call, arguments)
        if not quirks.in_function():
            self._ops_never_run[token] = tag
        return op

    def defer_scalar(
        self, tag: str, value: Any, step: Any, wall_time: Any, is_wanted: Any = True
    ) -> Any:
        """As `defer` for one number, which is written only if the tensor `is_wanted` is true."""

        def write_if(is_wanted: Any, *arguments: Any) -> None:
            if is_wanted:
                self.write_scalar(tag, *arguments)

        op = None
        if wall_time is None and not symbolic.in_later_replica():
            write = self._write_without_steps if step is None else self._write_batch
            target = scalar_groups.Target(write, self._owner())
            given_step = 0 if step is None else step
            op = scalar_groups.defer(target, check_tag(tag), value, given_step, is_wanted)
        return self.defer(tag, write_if, is_wanted, value, step, wall_time) if op is None else op

    @quirks.not_converted
    def write_or_defer(
        self,
        encode: Callable[..., Value],
        tag: str,
        value: Any,
        step: Any,
        wall_time: Any,
        *rest: Any,
    ) -> Any:
        """Write `encode(tag, value, *rest)`, or in a graph return an op that does."""
        if must_defer(value, step):
            return self.defer(tag, self.write_or_defer, encode, tag, value, step, wall_time, *rest)
        return self.write_values([encode(tag, value, *rest)], step, wall_time)

    @quirks.not_converted
    def write_scalar(self, tag: str, value: Any, step: Any, wall_time: Any) -> Any:
        """The fast path of `write_or_defer` for one number. The tag's bytes are encoded once."""
        # The first test spares programs without TensorFlow a function call for each point.
        if "tensorflow" in modules and must_defer(value, step):
            return self.defer_scalar(tag, value, step, wall_time)
        number = value if type(value) is float else to_float(tag, value)
        resolved, encode = self._templates.get(tag) or self._add_template(tag)
        if type(step) is not int:
            if step is None:
                with self.lock():  # Two threads must not take the same step, or swap theirs.
                    return self.write_scalar(tag, number, self.next_step((resolved,)), wall_time)
            step = to_step(resolved, step, self.warn)
        if wall_time is None:
            seconds = time.time() if self.default_time is None else self.default_time
        else:
            seconds = to_wall_time(resolved, wall_time)
        try:
            data = encode(seconds, step, number)
        except PACK_ERRORS:  # The plain path warns of the number, or refuses the step.
            return self.write_values([scalar.encode(tag, value, self.warn)], step, seconds)
        self._send(data)
        self._warn_if_empty = False
        self._steps[resolved] = step
        return None

    def _write_batch(self, points: List[Point]) -> None:
        """The same events as from `write_scalar` for each point, in one write to the file."""
        if self._buffer is not None:
            return self._write_each(points)
        seconds = time.time() if self.default_time is None else self.default_time
        events = []
        steps = {}
        try:
            for tag, number, step in points:
                resolved, encode = self._templates.get(tag) or self._add_template(tag)
                events.append(encode(seconds, step, number))
                steps[resolved] = step
        except PACK_ERRORS:
            return self._write_each(points)
        self._log.write(events, is_batch=True)
        self._warn_if_empty = False
        return self._steps.update(steps)

    def _write_each(self, points: List[Point]) -> None:
        for tag, number, step in points:
            self.write_scalar(tag, number, step, wall_time=None)

    def _write_without_steps(self, points: List[Point]) -> None:
        for tag, number, _ in points:
            self.write_scalar(tag, number, step=None, wall_time=None)

    def _add_template(self, tag: str) -> _Template:
        if len(self._templates) >= _MAX_TEMPLATES:
            self._templates.clear()
        resolved = self.tags.resolve(tag, scalar.KIND)
        entry = self._templates[tag] = resolved, event.float_encoder(scalar.template(resolved))
        return entry

    @quirks.not_converted
    def write_row(self, values: Mapping[Any, Any], step: Any, wall_time: Any) -> Any:
        """Write a mapping of tags to values as one event, or in a graph return an op that does."""
        if not isinstance(values, dict) and not isinstance(values, Mapping):  # The first is quick.
            raise TypeError(f"log takes a mapping of tags to values, not {type(values).__name__}")
        keys = tuple(values)
        only_numbers = type(values) is NumberRow or {*map(type, values.values())} <= _NUMBER_TYPES
        tensors = 0 if only_numbers else values
        if "tensorflow" in modules and keys and must_defer(tensors, step):
            return self.defer(str(keys[0]), self.write_row, row.flatten(values), step, wall_time)
        template = self._row_templates.get(keys) if only_numbers else None
        if template is not None:
            try:
                content = template.fill(values.values())
            except PACK_ERRORS:
                pass
            else:
                return self._stamp_and_send(keys, content, step, wall_time)
        self.write_values(row.encode(row.flatten(values), self.warn), step, wall_time)
        if only_numbers and keys:
            self._add_row_template(keys)
        return None

    def _add_row_template(self, keys: Tuple[Any, ...]) -> None:
        if all(isinstance(key, str) and self.tags.resolve(key, scalar.KIND) == key for key in keys):
            if len(self._row_templates) >= _MAX_ROW_TEMPLATES:
                self._row_templates.clear()
            self._row_templates[keys] = scalar.RowTemplate(keys)

    def write_values(self, values: Sequence[Value], step: Any, wall_time: Any) -> None:
        """Write encoded values as one event, if there are any."""
        if not values:
            return
        # The stamp is checked first, so that a call that fails does not settle its tag's kind.
        step = None if step is None else to_step(values[0].tag, step, self.warn)
        wall_time = None if wall_time is None else to_wall_time(values[0].tag, wall_time)
        resolve = self.tags.resolve
        values = [Value(resolve(tag, kind), kind, content) for tag, kind, content in values]
        content = summary_field(values)
        check_size(values[0].tag, len(content))
        self._stamp_and_send([value.tag for value in values], content, step, wall_time)

    def write_serialized(
        self, tags: Sequence[str], content: bytes, step: Any, wall_time: Any
    ) -> None:
        """Write the content of an event that another library has encoded."""
        self.tags.adopt(tags)
        check_size(_tag_for_errors(tags), len(content))
        self._stamp_and_send(tags, content, step, wall_time)

    def write_graph(self, graph_def: bytes) -> None:
        content = proto.nested(fields.Event.GRAPH_DEF, graph_def)
        check_size("graph", len(content))
        self._stamp_and_send([], content, step=0, wall_time=None)

    def next_step(self, tags: Sequence[str]) -> int:
        """The step for a call that gives none. The caller holds the lock until it has written."""
        if self.default_step is not None:
            return self.default_step
        return max([self._steps.get(tag, -1) for tag in tags] or [-1]) + 1

    def _stamp_and_send(
        self, tags: Sequence[str], content: bytes, step: Any, wall_time: Any
    ) -> None:
        if step is None:
            with self.lock():  # Two threads must not take the same step, or swap theirs.
                return self._stamp_and_send(tags, content, self.next_step(tags), wall_time)
        if type(step) is not int or not MIN_STEP <= step <= MAX_STEP:
            step = to_step(_tag_for_errors(tags), step, self.warn)
        if wall_time is None:
            seconds = time.time() if self.default_time is None else self.default_time
        else:
            seconds = to_wall_time(_tag_for_errors(tags), wall_time)
        self._send(event.encode(seconds, step, content))
        self._warn_if_empty = False
        steps = self._steps
        for tag in tags:
            steps[tag] = step
        return None


def _flush_secs(options: Options) -> float:
    return 10 if options.flush_secs is None else options.flush_secs


def _tag_for_errors(tags: Sequence[str]) -> str:
    return tags[0] if tags else "(none)"
