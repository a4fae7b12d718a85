"""FSRL's TensorBoard logger, which needs neither FSRL nor torch."""

from ._logger import TensorboardLogger

__all__ = ["TensorboardLogger"]
