"""`SummaryWriter` is the public front. `RunWriter`, on which every front stands, does the work."""

from .run_writer import RunWriter
from .summary_writer import SummaryWriter, run_writer_of

__all__ = ["RunWriter", "SummaryWriter", "run_writer_of"]
