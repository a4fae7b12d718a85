"""Whether a local file is still being written, by whichever library or process."""

import contextlib
import os
import stat
import sys
import time

_FLUSH_SECONDS = 120  # TensorFlow's interval


def is_being_written(path: str) -> bool:
    """Whether a process has the file open for writing. Failing that, whether it is new."""
    with contextlib.suppress(OSError):
        if sys.platform == "win32":
            return _sharing_refused(path)
        return _listed_in_proc(path) if sys.platform == "linux" else _listed_by_lsof(path)
    return time.time() - os.path.getmtime(path) < _FLUSH_SECONDS


def _listed_in_proc(path: str) -> bool:
    target = os.path.realpath(path)
    for pid in filter(str.isdigit, os.listdir("/proc")):
        with contextlib.suppress(OSError):  # another user's process, or one that just ended
            for entry in list(os.scandir(f"/proc/{pid}/fd")):
                with contextlib.suppress(OSError):
                    is_ours = os.readlink(entry.path) == target
                    if is_ours and entry.stat(follow_symlinks=False).st_mode & stat.S_IWUSR:
                        return True
    return False


def _listed_by_lsof(path: str) -> bool:
    import subprocess

    command = ["lsof", "-n", "-w", "-Fa", "--", path]  # A line for each descriptor's access.
    listed = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL).stdout
    return not {b"aw", b"au"}.isdisjoint(listed.split())


if sys.platform == "win32":
    import _winapi

    def _sharing_refused(path: str) -> bool:
        """Ask to read the file with no writer beside us."""
        share_read = 1
        try:
            handle = _winapi.CreateFile(
                path, _winapi.GENERIC_READ, share_read, 0, _winapi.OPEN_EXISTING, 0, 0
            )
        except PermissionError:
            return True
        _winapi.CloseHandle(handle)
        return False
