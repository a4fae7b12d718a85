"""Writes new files and runs, so that a failure leaves nothing of them behind."""

import contextlib
import os
import signal
import sys
import time
from typing import Any, Iterable, Iterator, List

from ...backends.names import file_name, unique_suffix
from ...reader.runs import run_in, search
from ...system import folders, paths
from ...wire.event import file_version
from ...wire.records import frame
from ...wire.run_folder import is_event_file
from ...writer import SummaryWriter

_OBJECT_SIZE = 2**23


def save_file(pieces: Iterable[bytes], path: str) -> None:
    """Write the pieces to `path`. An older file is replaced only once the new one is whole."""
    if is_event_file(path):
        raise ValueError(f"{path} would pass for an event file; choose another name")
    with folders.saving(path) as file:
        file.writelines(pieces)


class NewRuns:
    """A context for writing runs below `root`, which removes them all after an error or SIGTERM.

    Each of `names` is then written with `writer` or with `save`.
    """

    def __init__(self, root: str, names: Iterable[str]) -> None:
        self._root = root
        self._is_remote = paths.is_remote(root)
        # The suffix tells our files from those that other programs write there meanwhile.
        self._suffix = f".copy{os.getpid()}"
        self._new_folders: List[str] = []
        self._catches_sigterm = False
        for folder in {root, *map(self.folder, names)}:
            if (self._is_remote or os.path.isdir(folder)) and run_in(folder).names:
                raise ValueError(f"{folder} already holds a run; choose another folder")
            while not (self._is_remote or os.path.lexists(folder)):
                self._new_folders.append(folder)
                folder = os.path.dirname(folder)

    def folder(self, name: str) -> str:
        """Return a run's folder. It is inside the root, whatever text a table gives as the name."""
        folder = self._root
        for part in [] if name == "." else name.split("/"):
            is_plain = part not in ("", ".", "..") and part.isprintable() and os.name != "nt"
            folder = paths.join(folder, part if is_plain else paths.safe_name(part))
        return folder

    def writer(self, name: str) -> SummaryWriter:
        folder = self.folder(name)
        return SummaryWriter(folder, backend="python", flush_secs=600, filename_suffix=self._suffix)

    def save(self, name: str, records: Iterable[bytes]) -> None:
        """Write a run whose events are already framed as records."""
        folder = folders.at(self.folder(name))
        head = frame(file_version(time.time()))
        folder.make()
        if not folder.is_local:  # Many stores cannot append, so each batch is a file.
            for batch in _batches(records, _OBJECT_SIZE):
                folder.write(self._file_name(), head + batch)
            return
        try:
            with open(folder.join(self._file_name()), "xb") as file:
                file.write(head)
                file.writelines(records)
        except OSError as error:
            if error.errno and not error.filename:  # A failed write does not say where.
                error.filename = folder.path
            raise

    def _file_name(self) -> str:
        return file_name(unique_suffix(os.urandom(4).hex()) + self._suffix)

    def __enter__(self) -> "NewRuns":
        if signal.getsignal(signal.SIGTERM) == signal.SIG_DFL:
            with contextlib.suppress(ValueError):  # Only the main thread may set a handler.
                signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
                self._catches_sigterm = True
        return self

    def __exit__(self, error_type: Any, *_: Any) -> None:
        if error_type is not None:
            self._remove_all()
        if self._catches_sigterm:
            signal.signal(signal.SIGTERM, signal.SIG_DFL)

    def _remove_all(self) -> None:
        with contextlib.suppress(OSError):  # The error that stopped the work is the one to report.
            for run in search(self._root).values():
                for name in run.names:
                    if name.endswith(self._suffix):
                        run.folder.remove(name)
        for folder in sorted(self._new_folders, reverse=True):
            with contextlib.suppress(OSError):
                os.rmdir(folder)


def _batches(pieces: Iterable[bytes], size: int) -> Iterator[bytes]:
    """Join the pieces into batches of about `size` bytes. There is always at least one."""
    batch = bytearray()
    for piece in pieces:
        if piece and len(batch) >= size:
            yield bytes(batch)
            batch.clear()
        batch += piece
    yield bytes(batch)
