"""Whether a local file is still being written, by whichever library or process."""

import contextlib
import os
import time

_FLUSH_SECONDS = 120  # TensorFlow's interval


def is_being_written(path: str) -> bool:
    """Whether a process has the file open for writing. Without psutil, none is known to."""
    try:
        import psutil
    except ImportError:
        return False
    # Only Linux tells a writer from a reader. Elsewhere, the file must also have changed lately.
    if not psutil.LINUX and time.time() - os.path.getmtime(path) > _FLUSH_SECONDS:
        return False
    target = os.path.realpath(path)
    for process in psutil.process_iter():
        with contextlib.suppress(psutil.Error, OSError):  # It is another user's, or has ended.
            for file in process.open_files():
                if file.path == target and getattr(file, "mode", "w") != "r":
                    return True
    return False
