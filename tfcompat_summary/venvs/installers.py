"""Runs uv, conda and pip."""

import os
import shutil
import subprocess
import sys
from typing import Mapping, Optional, Sequence

from ..environment.optional import require
from ..system import cache
from ..system.cache import ReportLine


class InstallError(OSError):
    """An installer has failed. `output` is what it printed, which the user has seen already."""

    def __init__(self, message: str, output: str) -> None:
        super().__init__(message)
        self.output = output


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
        output = " ".join(lines)
        is_full = "No space left on device" in output or "quota exceeded" in output
        failure = f"{os.path.basename(words[0])} has failed, and says why above"
        raise InstallError(full_disk_message() if is_full else failure, output)


def full_disk_message() -> str:
    return (
        f"the disk is full; free some of {cache.folder()} with `tfcompat-summary "
        f"environments --remove all`, or set {cache.VARIABLE} to a folder on another disk"
    )


def find_uv(report: ReportLine) -> str:
    try:
        return str(require("uv").find_uv_bin())
    except (ImportError, FileNotFoundError):
        on_path = shutil.which("uv")
    if on_path:
        return on_path
    if sys.version_info < (3, 8):
        return _fetch_uv(report)
    raise ImportError("making an environment needs uv, which is our matrix extra: pip install uv")


def _fetch_uv(report: ReportLine) -> str:
    """Fetch uv into the cache. Its package refuses Python 3.6 and 3.7, but its binary runs."""
    folder = cache.folder() / "uv"
    with cache.locked("uv", report):
        if not (folder / "bin" / "uv").exists():
            report("fetching uv")
            pip = [sys.executable, "-m", "pip", "install", "--quiet", "--ignore-requires-python"]
            call([*pip, "--only-binary=uv", "--upgrade", "--target", folder, "uv"], report)
    return str(folder / "bin" / "uv")
