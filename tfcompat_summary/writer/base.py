"""A writer's life: opening, stamping events, flushing, closing and pickling."""

import contextlib
import os
import time
from typing import Any, Callable, Dict, Iterator, Mapping, Optional, Sequence, Tuple, TypeVar, Union

from ..backends import choice
from ..environment import quirks
from ..environment.optional import imported
from ..environment.ranks import place
from ..errors import warn
from ..graphs import symbolic
from ..summaries import scalar
from ..summaries.value import Value, check_size, summary_field
from ..system import paths
from ..system.processes import at_end
from ..values import MAX_STEP, MIN_STEP, check_tag, to_step, to_wall_time
from ..wire import event
from .ledger import Ledger
from .outlet import Destination, NoOutlet, Outlet

_Self = TypeVar("_Self", bound="BaseWriter")


class BaseWriter:
    def __init__(
        self,
        logdir: Optional[paths.PathLike] = None,
        comment: Optional[str] = "",
        purge_step: Optional[int] = None,
        max_queue: Optional[int] = None,
        flush_secs: Optional[float] = None,
        filename_suffix: Optional[str] = "",
        write_to_disk: bool = True,
        log_dir: Optional[paths.PathLike] = None,
        comet_config: Optional[Mapping[str, Any]] = None,
        *,
        backend: Optional[str] = "auto",
        buffered: Optional[bool] = None,
        resume: bool = False,
        ranks: Optional[str] = None,
    ) -> None:
        """Open a run. Its event file exists when this returns.

        Args:
            logdir: A folder or URL; by default `runs/<date>_<host><comment>`.
            comment: The end of the default folder's name.
            purge_step: Makes the run's earlier points obsolete from this step on.
            max_queue: The most events that a buffer holds back (1,000).
            flush_secs: The longest that a buffer holds an event back (10 seconds).
            filename_suffix: The end of the event file's name.
            write_to_disk: False checks each value and stores nothing.
            log_dir: torch's name for `logdir`.
            comet_config: Accepted from tensorboardX code. Nothing is sent to Comet.
            backend: "auto", "tensorflow", "tf1", "tf2-events", "tf2-summary" or "python".
            buffered: Whether to write in batches; by default, only to remote folders.
            resume: Calls without a step go on from each tag's last step in the run.
            ranks: In a distributed run, "chief" lets only rank 0 write, and "each" gives every
                rank a sub-run such as `rank003`. By default all write into `logdir`.
        """
        if logdir and log_dir and paths.resolve(logdir) != paths.resolve(log_dir):
            raise ValueError(f"logdir is {logdir} but log_dir is {log_dir}; give only one")
        suffix = filename_suffix or ""
        if "/" in suffix or os.sep in suffix:
            raise ValueError(f"filename_suffix {suffix!r} must not hold a path separator")
        if comment is not None and not isinstance(comment, str):  # FileWriter has the graph there.
            warn(f"comment takes a string, not {type(comment).__name__}; a graph needs add_graph")
        if comet_config and not comet_config.get("disabled", False):
            warn("comet_config is ignored: nothing is sent to Comet")

        folder = paths.resolve(logdir or log_dir or _default_folder(comment))
        sub_run, writes = place(ranks)
        self.logdir = self.log_dir = paths.join(folder, sub_run) if sub_run else folder
        destination = Destination(self.logdir, choice.requested(backend), suffix)
        self._attach(Ledger(), destination if write_to_disk and writes else None)
        if isinstance(self._outlet, Outlet):
            if purge_step is not None:
                purge_step = to_step("purge_step", purge_step, self._warn)
            self._outlet.open()
            if purge_step is not None:
                for _ in range(2):  # TensorBoard's Python loader overlooks a run's first.
                    self._outlet.write(event.encode(time.time(), purge_step, event.RESTART))
            if resume:
                self._resume()
            self._inherited_options: Dict[str, Any] = {
                "purge_step": purge_step,
                "max_queue": max_queue,
                "flush_secs": flush_secs,
                "filename_suffix": suffix,
                "backend": backend,
                "buffered": buffered,
                "resume": resume,
            }
            if paths.is_remote(self.logdir) if buffered is None else buffered:
                self._outlet.start_buffering(
                    1000 if max_queue is None else max_queue,
                    10 if flush_secs is None else flush_secs,
                )

    def _resume(self) -> None:
        from ..reader import last, runs

        for tag, (step, kind) in last.last_steps(runs.run_in(self.logdir)).items():
            self._ledger.restore(tag, step, kind)

    def _attach(self, ledger: Ledger, destination: Optional[Destination]) -> None:
        self._ledger, self._steps, self._warn = ledger, ledger.steps, ledger.warn
        self._templates: Dict[str, Tuple[Tuple[str], bytes]] = {}
        self._row_templates: Dict[Tuple[Any, ...], scalar.RowTemplate] = {}
        self._default_step: Optional[int] = None
        self._default_time: Optional[float] = None
        self._outlet: Union[Outlet, NoOutlet] = NoOutlet()
        if destination is not None:
            self._outlet = Outlet(destination)
            at_end(self, self._outlet.end)

    @property
    def backend(self) -> str:
        """What writes in this process: "tf1", "tf2-events", "tf2-summary" or "python"."""
        return self._outlet.backend

    def get_logdir(self) -> str:
        """The run's folder, as an absolute path or a URL."""
        return self.logdir

    @contextlib.contextmanager
    def use_metadata(
        self: _Self, *, global_step: Any = None, walltime: Optional[float] = None
    ) -> Iterator[_Self]:
        """Within a `with` block, the step and the time of calls that give none, in any thread."""
        outer = self._default_step, self._default_time
        self._default_step, self._default_time = (
            outer[0] if global_step is None else to_step("use_metadata", global_step, self._warn),
            outer[1] if walltime is None else to_wall_time("use_metadata", walltime),
        )
        try:
            yield self
        finally:
            self._default_step, self._default_time = outer

    def flush(self) -> None:
        """Write what a buffer holds, and check that the event file is still there."""
        self._outlet.flush()

    def close(self) -> None:
        """Flush, and release the file. As with torch's writer, a later write opens a new one."""
        self._outlet.close()

    def __enter__(self: _Self) -> _Self:
        return self

    def __exit__(self, error_type: Any, error: Any, traceback: Any) -> None:
        if error_type is not None:
            self._allow_empty()  # The exception says more.
        self.close()

    def _allow_empty(self) -> None:
        """No warning if the event file stays empty: data went elsewhere, or more is said."""
        self._outlet.warn_if_unused = False

    def _end(self) -> None:
        """As `close`, but a deleted file is not put back."""
        self._outlet.end()

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.logdir!r}, backend={self.backend!r})"

    def __getstate__(self) -> Tuple[Dict[str, Any], Ledger, Optional[Destination]]:
        """A copy goes on from the same steps, unbuffered, in a file made on its first write."""
        own = ("_ledger", "_steps", "_warn", "_templates", "_row_templates", "_outlet")
        attributes = {name: value for name, value in vars(self).items() if name not in own}
        return attributes, self._ledger.copy(), self._outlet.destination

    def __setstate__(self, state: Tuple[Dict[str, Any], Ledger, Optional[Destination]]) -> None:
        attributes, ledger, destination = state
        vars(self).update(attributes)
        self._attach(ledger, destination)

    def _defer(self, method: Callable[..., Any], tag: str, *arguments: Any) -> Any:
        """An op that calls `method` each time it runs."""
        waiting, token = self._outlet.ops_never_run, object()

        def call(*values: Any) -> None:
            waiting.pop(token, None)
            method(self, tag, *values)

        op = symbolic.defer(check_tag(tag), call, arguments)
        if not quirks.in_function(imported("tensorflow")):
            waiting[token] = tag
        return op

    def _next_step(self, tags: Sequence[str]) -> int:
        return self._ledger.next_step(tags) if self._default_step is None else self._default_step

    def _write_values(self, values: Sequence[Value], step: Any, wall_time: Any) -> None:
        """Write `values` as one event."""
        # Checked first, so that a call that fails does not settle its tag's kind.
        step = None if step is None else to_step(values[0].tag, step, self._warn)
        wall_time = None if wall_time is None else to_wall_time(values[0].tag, wall_time)
        claim = self._ledger.claim
        values = [Value(claim(tag, kind), kind, content) for tag, kind, content in values]
        self._write_sized([value.tag for value in values], summary_field(values), step, wall_time)

    def _write_sized(
        self, tags: Sequence[str], content: bytes, step: Any, wall_time: Any, name: str = ""
    ) -> None:
        """As `_write`, for content that may be large."""
        check_size(name or _first(tags), len(content))
        self._write(tags, content, step, wall_time)

    def _write(self, tags: Sequence[str], content: bytes, step: Any, wall_time: Any) -> None:
        """Stamp and send an event. Every write ends here."""
        outlet = self._outlet
        if step is None:
            with outlet.lock():  # Two threads must not take the same step, or swap theirs.
                self._write(tags, content, self._next_step(tags), wall_time)
            return
        if type(step) is not int or not MIN_STEP <= step <= MAX_STEP:
            step = to_step(_first(tags), step, self._warn)
        if wall_time is None:
            seconds = self._default_time or time.time()
        else:
            seconds = to_wall_time(_first(tags), wall_time)
        outlet.write(event.encode(seconds, step, content))
        outlet.warn_if_unused = False
        steps = self._steps
        for tag in tags:
            steps[tag] = step


def _first(tags: Sequence[str]) -> str:
    return tags[0] if tags else "(none)"


def _default_folder(comment: Optional[str]) -> str:
    name = f"{time.strftime('%b%d_%H-%M-%S')}_{paths.host_name()}{comment or ''}"
    return os.path.join("runs", name)
