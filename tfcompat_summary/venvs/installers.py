"""Running uv, conda and pip."""

import os
import shutil
import subprocess
import sys
from typing import Mapping, Optional, Sequence

from ..environment.optional import require
from . import store
from .store import Report


class InstallError(OSError):
    """An installer has failed. Its own words are in `output`, and have been reported."""

    def __init__(self, message: str, output: str) -> None:
        super().__init__(message)
        self.output = output


def call(
    command: Sequence[object], report: Report, variables: Optional[Mapping[str, str]] = None
) -> None:
    """Run an installer to its end, and report what it prints."""
    words, lines = list(map(str, command)), []
    with subprocess.Popen(
        words,
        env=variables,
        stdin=subprocess.DEVNULL,  # The input is for the user's program.
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        errors="replace",
    ) as process:
        try:
            for line in process.stdout or ():
                lines.append(line.strip())
                if line.strip() and not line.startswith(" + "):  # uv lists each package so.
                    report(f"  {line.rstrip()}")
        except BaseException:
            process.terminate()
            process.wait()  # It must not write on while we clean up.
            raise
    if process.returncode:
        output = " ".join(lines)
        is_full = "No space left on device" in output or "quota exceeded" in output
        failure = f"{os.path.basename(words[0])} has failed, and says why above"
        raise InstallError(disk_is_full() if is_full else failure, output)


def disk_is_full() -> str:
    return (
        f"the disk is full; free some of {store.cache_folder()} with `tfcompat-summary "
        f"environments --remove all`, or set {store.CACHE_VARIABLE} to a folder on another disk"
    )


def find_uv(report: Report) -> str:
    try:
        return str(require("uv").find_uv_bin())
    except (ImportError, FileNotFoundError):
        on_path = shutil.which("uv")
    if on_path:
        return on_path
    if sys.version_info < (3, 8):
        return _fetch_uv(report)
    raise ImportError("making an environment needs uv, which is our matrix extra: pip install uv")


def _fetch_uv(report: Report) -> str:
    """uv's package refuses this Python, so the extra lacks it. The program inside runs anyway."""
    folder = store.cache_folder() / "uv"
    with store.locked("uv", report):
        if not (folder / "bin" / "uv").exists():
            report("fetching uv")
            pip = [sys.executable, "-m", "pip", "install", "--quiet", "--ignore-requires-python"]
            call([*pip, "--only-binary=uv", "--upgrade", "--target", folder, "uv"], report)
    return str(folder / "bin" / "uv")
