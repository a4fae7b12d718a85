"""Writes new runs into a folder, so that a failure leaves nothing of them behind."""

import contextlib
import os
from typing import Any, Iterable, List

from ..reader.runs import run_in, search
from ..system import paths
from ..writer import SummaryWriter


class NewRuns:
    """A context in which `writer` starts each of the runs that were named."""

    def __init__(self, root: str, names: Iterable[str]) -> None:
        self._root, self._is_remote = root, paths.is_remote(root)
        # The suffix tells our files from those that other programs write there meanwhile.
        self._suffix = f".copy{os.getpid()}"
        self._new_folders: List[str] = []
        for folder in {root, *map(self.folder, names)}:
            if (self._is_remote or os.path.isdir(folder)) and run_in(folder).names:
                raise ValueError(f"{folder} already holds a run; choose another folder")
            while not (self._is_remote or os.path.lexists(folder)):
                self._new_folders.append(folder)
                folder = os.path.dirname(folder)

    def folder(self, name: str) -> str:
        """Where a run goes. A name from a table may be any text, but cannot lead outside."""
        folder = self._root
        for part in [] if name == "." else name.split("/"):
            is_plain = part not in ("", ".", "..") and part.isprintable() and os.name != "nt"
            folder = paths.join(folder, part if is_plain else paths.safe_name(part))
        return folder

    def writer(self, name: str) -> SummaryWriter:
        folder = self.folder(name)
        return SummaryWriter(folder, backend="python", flush_secs=600, filename_suffix=self._suffix)

    def __enter__(self) -> "NewRuns":
        return self

    def __exit__(self, error_type: Any, *_: Any) -> None:
        if error_type is None:
            return
        with contextlib.suppress(OSError):  # The error that stopped the work is the one to report.
            for run in search(self._root).values():
                for name in run.names:
                    if name.endswith(self._suffix):
                        run.folder.remove(name)
        for folder in sorted(self._new_folders, reverse=True):
            with contextlib.suppress(OSError):
                os.rmdir(folder)
