"""Runs a notebook's cells in a kernel, and keeps a copy with the outputs so far.

A cell that fails ends the run, unless it is tagged `raises-exception`, and `sys.exit()` ends it as
it ends a script. The copy is saved after Ctrl-C or SIGTERM too. What compiled code prints goes only
to the terminal.
"""

# mypy also runs where Jupyter is not installed.
# mypy: disable-error-code="import-not-found, misc"

import contextlib
import os
import re
import signal
import sys
import tempfile
import time
from pathlib import Path
from typing import Any, Callable, Dict, Iterator, NamedTuple, Optional

import psutil
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, DeadKernelError

from ..legacy.detect.whole_notebook import SESSION_VARIABLE
from ..system.terminal import emit
from . import document
from .kernel import Kernel
from .pip_lines import PipLines

_KERNEL_NAME = "patched"
_STARTUP_SECONDS = 3600  # Before the kernel answers, `run` may have to fetch the originals.
_SECONDS_BETWEEN_SAVES = 10
_KERNEL_SETTINGS = """
from ipykernel.kernelapp import IPKernelApp
c.HistoryManager.hist_file = ":memory:"
# Captured, what child processes and TensorFlow's C++ print would reach the terminal twice.
if hasattr(IPKernelApp, "capture_fd_output"):
    c.IPKernelApp.capture_fd_output = False
"""
_LONGEST_SOCKET_FOLDER = 90
_COLOUR = r"\x1b\[[\d;]*m"


class EarlyEnd(NamedTuple):
    cause: str
    status: int = 1


class Execution:
    def __init__(self, notebook: Any, path: str, copy: str, note: Callable[[str], None]) -> None:
        self._notebook = notebook
        self._path = os.path.abspath(path)
        self._copy = copy
        self._note = note
        self._next_save = 0.0
        self._signal: Optional[int] = None

    def run(self, kernel: Kernel) -> Optional[EarlyEnd]:
        """Run up to the first cell that fails or exits."""
        self._save()  # A place that cannot be written to fails now, and not after the training.
        try:
            with tempfile.TemporaryDirectory() as folder, self._passing_signals_on():
                early_end = self._run_in(kernel, Path(folder))
        finally:
            self._save()
        if self._signal is not None:
            return EarlyEnd(f"stopped by {signal.Signals(self._signal).name}", 128 + self._signal)
        return early_end

    def _run_in(self, kernel: Kernel, folder: Path) -> Optional[EarlyEnd]:
        pip_lines = PipLines(kernel.python, self._note)
        variables = {**os.environ, SESSION_VARIABLE: self._path}
        if any("pip" in cell.source for cell in self._notebook.cells if cell.cell_type == "code"):
            variables.update(pip_lines.constraints(folder))
        kernel.write_spec(folder / _KERNEL_NAME, _KERNEL_NAME)
        specs = KernelSpecManager(kernel_dirs=[str(folder)])
        manager = AsyncKernelManager(kernel_name=_KERNEL_NAME, kernel_spec_manager=specs)
        # Other users of this machine could read the outputs from a TCP port.
        if os.name == "posix" and len(os.fsencode(folder)) < _LONGEST_SOCKET_FOLDER:
            manager.transport = "ipc"
            manager.ip = str(folder / "socket")
        client = _Client(self._notebook, manager, self._show)
        (folder / "settings.py").write_text(_KERNEL_SETTINGS, "utf-8")
        client.extra_arguments = [f"--config={folder / 'settings.py'}"]
        start = client.setup_kernel(cwd=os.path.dirname(self._path), env=variables, cleanup_kc=True)
        with contextlib.ExitStack() as running:
            try:
                running.enter_context(start)
            except RuntimeError:
                return EarlyEnd("the kernel has not started, and says why above")
            running.callback(client.set_widgets_metadata)
            for index, cell in enumerate(self._notebook.cells):
                early_end = _run_cell(client, cell, index, pip_lines)
                if early_end or self._signal:
                    return early_end
        return None

    def _show(self, output: Optional[Dict[str, Any]]) -> None:
        """Pass text on to the terminal, as a script would print it."""
        if output and output["output_type"] == "stream":
            emit(sys.stderr if output["name"] == "stderr" else sys.stdout, output["text"])
        elif output and output["output_type"] == "error":
            emit(sys.stderr, re.sub(_COLOUR, "", "\n".join(output["traceback"])) + "\n")
        if time.monotonic() >= self._next_save:
            self._save()

    def _save(self) -> None:
        document.save(self._notebook, self._copy)
        self._next_save = time.monotonic() + _SECONDS_BETWEEN_SAVES

    @contextlib.contextmanager
    def _passing_signals_on(self) -> Iterator[None]:
        """The kernel has its own session, so no signal of the terminal reaches it."""

        def pass_on(number: int, _: object) -> None:
            # The first Ctrl-C raises KeyboardInterrupt in the cell, which may want to clean up.
            is_first_interrupt = number == signal.SIGINT and self._signal is None
            self._signal = number
            for child in psutil.Process().children(recursive=True):
                with contextlib.suppress(psutil.Error):
                    child.send_signal(signal.SIGINT if is_first_interrupt else signal.SIGTERM)

        with contextlib.ExitStack() as handlers:
            for name in ("SIGINT", "SIGTERM", "SIGHUP"):
                number = getattr(signal, name, None)
                if number and signal.getsignal(number) != signal.SIG_IGN:
                    handlers.callback(signal.signal, number, signal.signal(number, pass_on))
            yield


class _Client(NotebookClient):
    def __init__(self, notebook: Any, manager: Any, show: Callable[[Any], None]) -> None:
        super().__init__(notebook, manager, timeout=None, startup_timeout=_STARTUP_SECONDS)
        self.record_timing = False
        self._show = show

    def process_message(self, msg: Any, cell: Any, cell_index: int) -> Any:
        output = super().process_message(msg, cell, cell_index)
        if output and output["output_type"] == "stream":
            document.join_last_text(cell.outputs)
        self._show(output)
        return output


def _run_cell(client: Any, cell: Any, index: int, pip_lines: PipLines) -> Optional[EarlyEnd]:
    if cell.cell_type != "code":
        return None
    as_typed = cell.source
    cell.source = pip_lines.rewritten(as_typed)
    try:
        client.execute_cell(cell, index)
    except CellExecutionError as error:
        # `tf.app.run()` ends like this when all went well.
        if error.ename == "SystemExit" and error.evalue in ("", "0", "None"):
            return EarlyEnd(f"cell {index + 1} has called sys.exit", status=0)
        return EarlyEnd(f"cell {index + 1} has failed with {error.ename}")
    except DeadKernelError:
        return EarlyEnd(f"the kernel has died in cell {index + 1}")
    finally:
        cell.source = as_typed
    return None
