"""Object stores that are mounted as folders, as by gcsfuse, Mountpoint or Colab's Drive.

Such a mount uploads a file only when it is closed. Mountpoint can also neither append to a file
nor rename it, nor read it while it is being written.
"""

import contextlib
import functools
import io
import os
import sys

# These FUSE file systems behave like disks.
_LIKE_DISKS = "bindfs ceph-fuse fuse-overlayfs glusterfs gocryptfs grpcfuse mergerfs sshfs".split()


def is_mounted_store(path: str) -> bool:
    """Whether `path`, which need not exist yet, lies on a FUSE mount that may be a store."""
    if sys.platform != "linux" or not os.path.isabs(path):
        return False
    while not os.path.exists(path):
        path = os.path.dirname(path)
    with contextlib.suppress(OSError):
        device = os.stat(path).st_dev
        return not os.major(device) and _is_store(os.minor(device))  # FUSE has major number 0.
    return False


@functools.lru_cache(maxsize=None)
def _is_store(minor: int) -> bool:
    with io.FileIO("/proc/self/mountinfo") as table:
        for line in table.read().decode(errors="replace").splitlines():
            if line.split(" ")[2] == f"0:{minor}":
                kind, _, program = line.partition(" - ")[2].split(" ")[0].partition(".")
                return kind == "fuse" and program not in _LIKE_DISKS
    return False
