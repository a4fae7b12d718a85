"""Keras's TensorBoard callback, which needs neither tensorboard nor TensorFlow."""

from ._callback import TensorBoard

__all__ = ["TensorBoard"]
