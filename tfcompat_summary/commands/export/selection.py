"""What the user has chosen to export."""

from typing import NamedTuple, Sequence

from ...reader.damage import ReadWatcher
from ...reader.selection import TagFilter
from ...reader.sources import Sources
from ...tables.read.table import TableOptions


class Selection(NamedTuple):
    found: Sources
    run_patterns: Sequence[str]
    wanted: TagFilter
    min_step: float
    max_step: float
    include_purged: bool
    table_options: TableOptions
    watcher: ReadWatcher
