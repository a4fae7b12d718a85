"""TensorBoard logging that works on every TensorFlow, and on none.

The names in `__all__` are the public API. Every other module is private.
"""

from . import logger
from ._version import __version__
from .detect import Detection, detect
from .errors import BackendError, SummaryWarning
from .writer import SummaryWriter

__all__ = [
    "BackendError",
    "Detection",
    "SummaryWarning",
    "SummaryWriter",
    "__version__",
    "detect",
    "logger",
]
