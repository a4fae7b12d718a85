"""Runs in folders below a writer's own, of which only a few have their file open."""

import os
from typing import Any, Dict, Optional

from ..system import paths
from .basics import BasicCalls

_MAX_OPEN = 32


class SubRuns:
    def __init__(self, logdir: str, purge_step: Optional[int], **options: Any) -> None:
        """`options` are passed on to each sub-run's writer."""
        self._logdir, self._options = logdir, options
        self._purge_step, self._pid = purge_step, os.getpid()
        self.writers: Dict[str, BasicCalls] = {}
        self._open: Dict[str, BasicCalls] = {}  # the most recently used last

    def get(self, name: str) -> BasicCalls:
        """The writer for the folder `name`, which may hold any text."""
        relative = "/".join(map(paths.safe_name, name.split("/")))
        writer = self.writers.get(relative)
        if writer is None:
            writer = self.writers[relative] = self._make(paths.join(self._logdir, relative))
        self._open.pop(relative, None)
        self._open[relative] = writer
        if len(self._open) > _MAX_OPEN:
            self._open.pop(next(iter(self._open)))._outlet.rest()
        return writer

    def _make(self, path: str) -> BasicCalls:
        options = dict(self._options)
        if not paths.is_remote(path):  # Only our own writer can close a file and go on with it.
            options["backend"] = "python"
        # A child process would purge what its parent has written since the restart.
        purge_step = self._purge_step if self._pid == os.getpid() else None
        return BasicCalls(path, purge_step=purge_step, **options)
