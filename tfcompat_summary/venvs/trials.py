"""Runs one command in the environments of several cells."""

import os
import subprocess
import time
from pathlib import Path
from typing import Generator, NamedTuple, Sequence

from ..system.cache import ReportLine
from . import installers, making, store
from .recipe import Recipe
from .store import Environment


class CellResult(NamedTuple):
    name: str
    failure: str
    """Why the cell failed, or empty if it passed."""
    seconds: float
    log: Path


class Trials:
    """Runs a command in each recipe's environment, with all output in one log for each."""

    def __init__(
        self, command: Sequence[str], logs: Path, discard: bool, report: ReportLine
    ) -> None:
        self._command = command
        self._logs = logs
        self._discard = discard
        self._report = report
        self._stopping = False

    def run(self, recipes: Sequence[Recipe], jobs: int) -> Generator[CellResult, None, None]:
        """Yield each result when it is ready. Closing the generator cancels the rest."""
        from concurrent.futures import ThreadPoolExecutor, as_completed

        # Finding uv fills the cache of sysconfig, which two threads must not do at once.
        installers.find_uv(self._report)
        with ThreadPoolExecutor(jobs) as pool:
            futures = [pool.submit(self._try, recipe) for recipe in recipes]
            try:
                yield from (future.result() for future in as_completed(futures))
            finally:
                self._stopping = True
                for future in futures:
                    future.cancel()

    def _try(self, recipe: Recipe) -> CellResult:
        name = recipe.cell.name
        start = time.monotonic()
        path = self._logs / f"{name}.log"
        self._report(f"{name}: started; see {path}")
        path.write_bytes(b"")
        for warning in recipe.warnings():
            self._report(f"{name}: {warning}")

        def note(line: str) -> None:
            if self._stopping:
                raise KeyboardInterrupt  # This ends an installer, and removes what it has made.
            with open(path, "a", encoding="utf-8", errors="backslashreplace") as log:
                log.write(line + "\n")

        try:
            environment = making.provide(recipe, note)
        except OSError as error:
            note(str(error))
            return CellResult(name, "no environment", time.monotonic() - start, path)
        try:
            note("$ " + " ".join(self._command))
            environment.refuse_foreign_script(self._command[0])
            failure = self._call(environment, path)
        except OSError as error:
            note(f"cannot run {self._command[0]}: {error.strerror or error}")
            failure = "not started"
        finally:
            if self._discard:
                with store.locked(recipe.cell, self._report):
                    store.discard(environment)
        return CellResult(name, failure, time.monotonic() - start, path)

    def _call(self, environment: Environment, log_path: Path) -> str:
        """Run the command, and return why it failed, or an empty string."""
        with open(log_path, "ab") as log:
            status = subprocess.call(
                self._command,
                env=environment.activated(os.environ),
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )
        if status == 0:
            return ""
        return f"status {status}" if status > 0 else f"signal {-status}"
