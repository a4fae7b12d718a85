"""Loggers for Acme, which need neither Acme nor TensorFlow."""

from ._factory import make_logger_factory
from ._summary import TFSummaryLogger

__all__ = ["TFSummaryLogger", "make_logger_factory"]
