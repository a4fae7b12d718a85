"""Makes importing TensorFlow or torch quicker in pytest, and in the processes that tests start.

tox.ini puts this into the cells that have them. It saves nearly half of a short process's time.
"""

import gc
import os
import sys

# Importing TensorFlow brings these in if they are there, for plots, tables and audio files.
_OPTIONAL = ("IPython", "cv2", "matplotlib", "pandas", "scipy.signal")


def _is_importing(name):
    return getattr(getattr(sys.modules.get(name), "__spec__", None), "_initializing", False)


def _spare_the_import(phase, details):
    """Keep the garbage collector away from the objects that the import makes."""
    if _is_importing("tensorflow") or _is_importing("torch"):
        gc.freeze()  # novermin
    elif "tensorflow" in sys.modules or "torch" in sys.modules:
        # A callback would swallow the exception of a signal handler that runs inside it.
        gc.callbacks.remove(_spare_the_import)


class _HideOptional:
    @staticmethod
    def find_spec(name, path=None, target=None):
        if name in _OPTIONAL and _is_importing("tensorflow"):
            raise ModuleNotFoundError(f"No module named {name!r}", name=name)


def spare_the_collector():
    gc.set_threshold(100_000)
    if hasattr(gc, "freeze"):
        gc.callbacks.append(_spare_the_import)


if "PYTEST_CURRENT_TEST" in os.environ:
    spare_the_collector()
    if os.environ.get("CELL", "").startswith(("py311-tf2.15", "py313-tf2.22")):
        sys.meta_path.insert(0, _HideOptional)
