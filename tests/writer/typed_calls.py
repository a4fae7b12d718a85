"""Calls for mypy to check; nothing runs them. Strict mode reports an ignore that is not needed."""

from decimal import Decimal
from pathlib import Path
from typing import Tuple

import numpy as np

from tfcompat_summary import SummaryWriter, available_backends
from tfcompat_summary.integrations.acme import TFSummaryLogger


class Tensor:
    """What the tensors of TensorFlow, PyTorch and JAX have in common."""

    shape: Tuple[int, ...]


def correct(writer: SummaryWriter, tensor: Tensor) -> None:
    SummaryWriter(Path("runs"), backend="python", ranks="chief")
    SummaryWriter(backend=writer.backend)
    SummaryWriter(backend=available_backends()[0])
    writer.add_scalar("x", np.float32(1), np.int64(1), walltime=1)
    writer.add_scalar("x", Decimal(1), 1e7)
    writer.add_scalar("x", tensor, tensor)
    writer.add_histogram("x", [1, 2.5], bins=np.arange(3))
    writer.add_histogram("x", tensor, bins=10)
    writer.add_image("x", np.zeros((3, 4, 4)))
    writer.add_text("x", [["a", "b"]])
    writer.add_hparams({"rate": 0.1}, {"score": tensor}, run_name="trial")
    writer.log({"x": tensor, "eval": {"acc": 1}}, np.int32(1))


def wrong(writer: SummaryWriter) -> None:
    SummaryWriter(backend="pyhton")  # type: ignore[arg-type]
    SummaryWriter(ranks="cheif")  # type: ignore[arg-type]
    TFSummaryLogger("runs", backend="pyhton")  # type: ignore[arg-type]
    writer.add_scalar("x", "high")  # type: ignore[arg-type]
    writer.add_scalar("x", 1, "first")  # type: ignore[arg-type]
    writer.add_histogram("x", None)  # type: ignore[arg-type]
    writer.add_text("x", 1.5)  # type: ignore[arg-type]
    writer.log([1, 2])  # type: ignore[arg-type]
