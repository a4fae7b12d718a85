"""FSRL's TensorboardLogger: averages, progress.txt, checkpoints and resuming."""

import collections
import os
import sys
import time
from typing import Any, Callable, DefaultDict, Dict, Iterable, KeysView, List, Optional, Tuple

from ...backends.base import BackendName
from ...encoders.config import to_tree
from ...errors import WarnOnce
from ...pickles import pickled_as, released, without
from ...system import paths
from ...system.folders import make_new
from ...system.terminal import emit, printable
from ...tables.read.layouts import LOGGER
from ...tables.rows import unique_key
from ...tables.write.growing import local_path
from ...values import check_tag, to_step
from ...writer import SummaryWriter, run_writer_of
from . import _files, _yaml
from ._counters import ENV_STEP, Counters
from ._statistics import Statistics, one_number

_COLORS = ("gray", "red", "green", "yellow", "blue", "magenta", "cyan", "white", "crimson")


@pickled_as("integrations.fsrl")
class TensorboardLogger:
    """Averages what is stored, and writes it to `<log_dir>/<name>`, after any earlier run.

    It has all that the logger of fast-safe-rl 0.1.0 has, except `output_file` and `first_row`.
    What cannot be appended to is kept, as `progress.1.txt` or `config.yaml.1`.

    Args:
        log_dir: A local folder; by default `runs`.
        log_txt: Whether to write `progress.txt` beside `tb`.
        name: The run's name; by default a new one, made of the date.
        backend: As for SummaryWriter.
    """

    log_fname = LOGGER.file_name(".txt")

    def __init__(
        self,
        log_dir: Optional[paths.PathLike] = None,
        log_txt: bool = True,
        name: Optional[str] = None,
        *,
        backend: BackendName = "auto",
    ) -> None:
        parent = local_path(log_dir or "runs")
        if name is None:
            name = os.path.basename(make_new(os.path.join(parent, time.strftime("%Y-%m-%d_exp"))))
        self.name = name
        self.log_dir = os.path.join(parent, name)
        self.checkpoint_fn: Optional[Callable[[], Any]] = None
        self.summary_writer = SummaryWriter(os.path.join(self.log_dir, "tb"), backend=backend)
        progress_path = os.path.join(self.log_dir, self.log_fname)
        self._progress = _files.open_progress(progress_path) if log_txt else None
        self._start_afresh()

    def _start_afresh(self) -> None:
        """Set up the parts that a pickle does not hold."""
        progress_path = os.path.join(self.log_dir, self.log_fname)
        self._counters = Counters(self.summary_writer.logdir, progress_path)
        self._warn = WarnOnce()
        self.reset_data()

    def store(self, tab: Optional[str] = None, **kwargs: Any) -> None:
        """Add a value to the statistics of `<tab>/<key>`. A vector counts as its mean."""
        keys = [check_tag(key if tab is None else f"{tab}/{key}") for key in kwargs]
        for key, number in list(zip(keys, map(one_number, keys, kwargs.values()))):
            self.log_data[key].add(number)

    def reset_data(self) -> None:
        """Forget what is stored."""
        self.log_data: DefaultDict[str, Statistics] = collections.defaultdict(Statistics)

    def write(
        self, step: int, display: bool = True, display_keys: Optional[Iterable[str]] = None
    ) -> None:
        """Write the means to TensorBoard and `progress.txt`, show them, and start afresh."""
        step = to_step(ENV_STEP, step, self._warn)
        if ENV_STEP not in self.log_data:
            self.store("update", env_step=step)
        self.write_without_reset(step)
        if self._progress is not None:
            row: Dict[str, Any] = {_files.STEPS: step}
            for key, mean in self.stats_mean.items():
                row[unique_key(key, row)] = mean
            self._progress.write(row)
        if display:
            self.display_tabular(display_keys)
        self.reset_data()

    def write_without_reset(self, step: int) -> None:
        """Write the means so far to TensorBoard."""
        step = to_step(ENV_STEP, step, self._warn)
        self._counters.note(step, self.log_data)
        self.summary_writer.log(self.stats_mean, step)

    def restore_data(self) -> Tuple[int, int, int]:
        """The episode, environment step and gradient step that the run's files have got to."""
        run_writer_of(self.summary_writer).allow_empty()  # It may have been opened only to read.
        return self._counters.restore()

    @property
    def logger_keys(self) -> KeysView[str]:
        """The keys that have values stored."""
        return self.log_data.keys()

    @property
    def stats_mean(self) -> Dict[str, float]:
        """The mean for each key that has values stored."""
        return self.get_mean_dict(self.logger_keys)

    def get_mean(self, key: str) -> float:
        """The mean of what is stored under `key`, or 0 if nothing is."""
        return self.log_data[key].mean if key in self.log_data else 0.0

    def get_std(self, key: str) -> float:
        """The standard deviation of what is stored under `key`, or 0 if nothing is."""
        return self.log_data[key].std if key in self.log_data else 0.0

    def get_mean_list(self, keys: Iterable[str]) -> List[float]:
        """The means of these keys, in their order."""
        return list(map(self.get_mean, keys))

    def get_mean_dict(self, keys: Iterable[str]) -> Dict[str, float]:
        """The means of these keys, by key."""
        return {key: self.get_mean(key) for key in keys}

    def save_config(self, config: object, verbose: bool = True) -> None:
        """Write anything that `add_config` takes to `config.yaml`, with the run's `name`."""
        text = _yaml.dump({**to_tree("config.yaml", config), "name": str(self.name)})
        _files.save_config(os.path.join(self.log_dir, "config.yaml"), text)
        if verbose:
            emit(sys.stdout, text)

    def setup_checkpoint_fn(self, checkpoint_fn: Optional[Callable[[], Any]] = None) -> None:
        """Set the function whose result `save_checkpoint` saves."""
        self.checkpoint_fn = checkpoint_fn

    def save_checkpoint(self, suffix: object = None) -> None:
        """Write `checkpoint/model_<suffix>.pt`: with torch if that is imported, else pickle."""
        name = "model.pt" if suffix is None else f"model_{suffix}.pt"
        if os.path.basename(name) != name:
            raise ValueError(f"the checkpoint's suffix {suffix!r} must not hold a path separator")
        if self.checkpoint_fn is not None:
            path = os.path.join(self.log_dir, "checkpoint", name)
            _files.save_checkpoint(path, self.checkpoint_fn())

    def display_tabular(self, display_keys: Optional[Iterable[str]] = None) -> None:
        """Print the means of these keys, or of all."""
        keys = display_keys or sorted(self.logger_keys)
        shown = [(printable(key), self.get_mean(key)) for key in keys]
        if shown:
            width = max(15, *(len(key) for key, _ in shown))
            lines = [f"| {key:>{width}} | {mean:15.3g} |" for key, mean in shown]
            rule = "-" * len(lines[0])
            emit(sys.stdout, "\n".join([rule, *lines, rule, ""]))

    def print(self, msg: str, color: str = "green") -> None:
        """Print a message, in colour if it goes to a terminal."""
        if color not in _COLORS:
            raise ValueError(f"unknown color {color!r}; choose from {', '.join(_COLORS)}")
        text = "\n".join(map(printable, str(msg).split("\n")))
        if sys.stdout.isatty():
            text = f"\x1b[1;{30 + _COLORS.index(color)}m{text}\x1b[0m"
        emit(sys.stdout, text + "\n")

    def close(self) -> None:
        """Release the files. Nothing is lost without this."""
        if self._progress is not None:
            self._progress.close()
        self._counters.close()
        self.summary_writer.close()

    def __getstate__(self) -> Dict[str, Any]:
        stored = {key: vars(statistics) for key, statistics in self.log_data.items()}
        return {**without(vars(self), "_counters", "_warn"), "log_data": stored}

    def __setstate__(self, state: Dict[str, Any]) -> None:
        state = released.fsrl_logger(state)
        vars(self).update(state)
        self._start_afresh()
        for key, attributes in state["log_data"].items():
            vars(self.log_data[key]).update(attributes)

    def __enter__(self) -> "TensorboardLogger":
        return self

    def __exit__(self, *_: Any) -> None:
        self.close()
