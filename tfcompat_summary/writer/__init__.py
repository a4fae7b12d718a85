"""SummaryWriter: checks and stamps each value, and sends it to a back end."""

from .summary_writer import SummaryWriter

__all__ = ["SummaryWriter"]
