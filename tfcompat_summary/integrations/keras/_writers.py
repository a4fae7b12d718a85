"""The writers and folders of Keras's callback, under the private names that its subclasses use."""

import contextlib
from typing import Any, Dict, Tuple

from ... import summary
from ...system import paths
from ...writer import SummaryWriter


class Writers:
    """A subclass may assign any of these, as it may in Keras."""

    log_dir: str
    update_freq: Any

    summary: Any = summary  # Keras 3 keeps `tf.summary` here.
    _train_run_name = "train"
    _validation_run_name = "validation"
    _pushed_writers: Tuple[contextlib.ExitStack, ...] = ()

    def __init__(self) -> None:
        self._writers: Dict[str, SummaryWriter] = {}
        self._choose_folders()

    def _get_log_write_dir(self) -> str:
        return self.log_dir

    def _choose_folders(self) -> None:
        self._log_write_dir = self._get_log_write_dir()
        self._train_dir = paths.join(self._log_write_dir, self._train_run_name)
        self._val_dir = paths.join(self._log_write_dir, self._validation_run_name)

    @property
    def _train_writer(self) -> SummaryWriter:
        return self._cached_writer("train", self._train_dir)

    @property
    def _val_writer(self) -> SummaryWriter:
        return self._cached_writer("val", self._val_dir)

    def _get_writer(self, writer_name: str) -> SummaryWriter:
        """The writer of any run under `log_dir`, as up to TensorFlow 2.1."""
        return self._cached_writer(writer_name, paths.join(self._log_write_dir, writer_name))

    def _cached_writer(self, key: str, folder: str) -> SummaryWriter:
        if key not in self._writers:
            self._writers[key] = SummaryWriter(folder, ranks="chief")
        return self._writers[key]

    def _close_writers(self) -> None:
        while self._writers:
            self._writers.popitem()[1].close()

    def _push_writer(self, writer: SummaryWriter, step: Any) -> None:
        """Make `writer` the default at every `update_freq` steps, until `_pop_writer`."""
        if self.update_freq != "epoch":
            blocks = contextlib.ExitStack()
            blocks.enter_context(writer.as_default(step))
            blocks.enter_context(summary.record_if(lambda: step % self.update_freq < 1))
            self._pushed_writers += (blocks,)

    def _pop_writer(self) -> None:
        if self._pushed_writers:
            self._pushed_writers[-1].close()
            self._pushed_writers = self._pushed_writers[:-1]
