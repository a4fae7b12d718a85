"""Keeps the garbage collector away from the objects that importing TensorFlow or torch makes.

tox.ini puts this into the cells that have them. It saves a third of the time of the short
processes that tests start.
"""

import gc
import os
import sys


def _spare_the_import(phase, details):
    modules = [sys.modules[name] for name in ("tensorflow", "torch") if name in sys.modules]
    if any(getattr(module.__spec__, "_initializing", False) for module in modules):
        gc.freeze()  # novermin
    elif modules:
        # A callback would swallow the exception of a signal handler that runs inside it.
        gc.callbacks.remove(_spare_the_import)


if "PYTEST_CURRENT_TEST" in os.environ:
    gc.set_threshold(100_000)
    if hasattr(gc, "freeze"):
        gc.callbacks.append(_spare_the_import)
