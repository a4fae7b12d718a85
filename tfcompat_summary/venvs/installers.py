"""Runs uv, conda and pip."""

import contextlib
import functools
import importlib.util
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import List, Mapping, Optional, Sequence

from ..environment.optional import require
from ..system import cache
from ..system.cache import ReportLine
from . import mended_metadata

_OLDEST_UV = (0, 13)  # It names the packages that a date has kept out.


class InstallError(OSError):
    """An installer has failed. `output` is what it printed."""

    def __init__(self, message: str, output: str) -> None:
        super().__init__(message)
        self.output = output

    @property
    def is_full_disk(self) -> bool:
        return _tells_of_full_disk(self.output)


def call(
    command: Sequence[object], report: ReportLine, variables: Optional[Mapping[str, str]] = None
) -> None:
    """Run an installer to its end, and report what it prints."""
    words = list(map(str, command))
    lines = []
    with subprocess.Popen(
        words,
        env=variables,
        stdin=subprocess.DEVNULL,  # Standard input is left for the user's program.
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        errors="replace",
    ) as process:
        try:
            for line in process.stdout or ():
                lines.append(line.strip())
                is_in_package_list = line.startswith(" + ")  # uv's list is too long to show.
                if line.strip() and not is_in_package_list:
                    report(f"  {line.rstrip()}")
        except BaseException:
            process.terminate()
            process.wait()  # It must not go on writing while we clean up.
            raise
    if process.returncode:
        output = "\n".join(lines)
        failure = f"{os.path.basename(words[0])} has failed, and says why above"
        raise InstallError(full_disk_message() if _tells_of_full_disk(output) else failure, output)


def _tells_of_full_disk(output: str) -> bool:
    return "No space left on device" in output or "quota exceeded" in output


def full_disk_message() -> str:
    return (
        f"the disk is full; free some of {cache.folder()} with `tfcompat-summary "
        f"environments --remove all`, or set {cache.VARIABLE} to a folder on another disk"
    )


def uv(words: Sequence[object], report: ReportLine, variables: Mapping[str, str]) -> None:
    """Run uv with our settings, in place of those of the project in which the user stands."""
    with tempfile.TemporaryDirectory() as project:
        Path(project, "uv.toml").write_text(mended_metadata.settings())
        command = [find_uv(report), "--project", project, *words]
        call(command, report, {**variables, "UV_NO_WRAP": "1", "NO_COLOR": "1"})


def find_uv(report: ReportLine) -> str:
    """Return the path of a uv that is new enough, and fetch one into the cache if there is none."""
    try:
        installed = [str(require("uv").find_uv_bin())]
    except (ImportError, FileNotFoundError):
        installed = []
    folder = cache.folder() / "uv"
    fetched = str(folder / "bin" / ("uv.exe" if os.name == "nt" else "uv"))
    found = list(filter(None, map(shutil.which, [*installed, "uv", fetched])))
    usable = next(filter(_is_new_enough, found), None)
    if usable:
        return usable
    with cache.locked("uv", report):
        if found or not os.path.exists(fetched):
            _fetch_uv(folder, found, report)
    return fetched


@functools.lru_cache(maxsize=None)
def _is_new_enough(path: str) -> bool:
    version = subprocess.check_output([path, "--version"]).decode()
    return tuple(map(int, re.findall(r"\d+", version)[:2])) >= _OLDEST_UV


def _fetch_uv(folder: Path, older: List[str], report: ReportLine) -> None:
    report("fetching uv")
    if importlib.util.find_spec("pip"):
        # The package refuses Python 3.6 and 3.7, but its binary runs.
        install = [sys.executable, "-m", "pip", "install", "--ignore-requires-python"]
    elif older:
        install = [older[0], "pip", "install", "--python", sys.executable]
    else:
        raise ImportError("making an environment needs uv, our matrix extra, or pip to fetch it")
    call([*install, "--quiet", "--only-binary=uv", "--upgrade", "--target", folder, "uv"], report)
    _is_new_enough.cache_clear()


def wait_for_orphans(folder: Path, report: ReportLine) -> None:
    """Wait for a uv that still writes into a folder, because the start that ran it was killed."""
    psutil = require("psutil")
    for process in psutil.process_iter():
        with contextlib.suppress(psutil.Error):
            if process.name() in ("uv", "uv.exe") and str(folder) in " ".join(process.cmdline()):
                report("waiting for the installer that a killed start has left")
                while process.status() != psutil.STATUS_ZOMBIE:
                    time.sleep(0.1)
