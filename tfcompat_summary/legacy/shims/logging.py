"""`tf.logging` without TensorFlow: the standard library's logger named "tensorflow"."""

import collections
import logging
import sys
from logging import DEBUG, ERROR, FATAL, INFO, WARN  # noqa: F401
from typing import Any, Counter, Tuple

_logger = logging.getLogger("tensorflow")
if not _logger.hasHandlers():
    _handler = logging.StreamHandler()
    _handler.setFormatter(logging.Formatter(logging.BASIC_FORMAT))
    _logger.addHandler(_handler)

debug, info, error, fatal = _logger.debug, _logger.info, _logger.error, _logger.critical
warn = warning = _logger.warning
log = vlog = _logger.log
get_verbosity, set_verbosity = _logger.getEffectiveLevel, _logger.setLevel

_calls: Counter[Tuple[str, int]] = collections.Counter()


def _earlier_calls() -> int:
    """How often the line that called our caller has done so before."""
    frame = sys._getframe(2)
    place = frame.f_code.co_filename, frame.f_lineno
    _calls[place] += 1
    return _calls[place] - 1


def log_if(level: int, msg: str, condition: bool, *args: Any) -> None:
    if condition:
        log(level, msg, *args)


def log_every_n(level: int, msg: str, n: int, *args: Any) -> None:
    log_if(level, msg, _earlier_calls() % n == 0, *args)


def log_first_n(level: int, msg: str, n: int, *args: Any) -> None:
    log_if(level, msg, _earlier_calls() < n, *args)
