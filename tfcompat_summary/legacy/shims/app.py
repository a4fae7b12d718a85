"""`tf.app` without TensorFlow."""

import sys
from typing import Any, Callable, List, Optional

from ...environment.optional import require
from . import flags

__all__ = ["flags", "run"]


def run(main: Optional[Callable[..., Any]] = None, argv: Optional[List[str]] = None) -> None:
    """Parse the flags, call `main` with the other arguments, and exit with its result."""
    main = main or sys.modules["__main__"].main
    require("absl.app").run(main, argv, flags_parser=flags.parse_known)
