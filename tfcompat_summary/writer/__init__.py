"""`SummaryWriter` is the public class. `RunWriter` does the work, for it and every other API."""

from .run_writer import RunWriter
from .summary_writer import SummaryWriter, run_writer_of

__all__ = ["RunWriter", "SummaryWriter", "run_writer_of"]
