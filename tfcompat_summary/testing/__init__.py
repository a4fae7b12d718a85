"""The pytest plugin, which pytest finds by itself once this package is installed.

`SummaryLogs` is public for type annotations, and for folders other than the fixture's.
"""

from .logs import SummaryLogs

__all__ = ["SummaryLogs"]
