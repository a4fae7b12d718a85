"""A run's files besides its events. None of them is lost when a run is opened again."""

import itertools
import os
import pickle
import re
from typing import Any, List, Optional

from ...environment.optional import imported
from ...errors import warn
from ...system.disk import replacing
from ...tables.write import earlier_runs
from ...tables.write.csv_table import CsvTable

STEPS = "Steps"


def open_progress(path: str) -> CsvTable:
    if os.path.isfile(path) and os.path.getsize(path):
        reason = _why_not_to_continue(path)
        if reason:
            kept = earlier_runs.set_aside([path])[path]
            warn(f"{path} {reason}, so it is kept as {kept}")
    return CsvTable(path, "\t", sort_columns=False)


def _why_not_to_continue(path: str) -> Optional[str]:
    with open(path, "rb") as file:
        header = file.readline()
        if not re.fullmatch(rb"Steps(\t.*)?\r?\n", header) or header.count(b'"') % 2:
            return "does not start with FSRL's header"
        # FSRL writes a late key's cells without a heading. They would end up under our next column.
        if any(row.count(b"\t") > header.count(b"\t") for row in file):
            return "has a row that is wider than its header"
    return None


def progress_tables(path: str) -> List[str]:
    """The tables that were set aside, oldest first, and then the one at `path`."""
    numbered = (earlier_runs.with_infix(path, f".{number}") for number in itertools.count(1))
    return list(filter(os.path.isfile, [*itertools.takewhile(os.path.lexists, numbered), path]))


def save_config(path: str, text: str) -> None:
    """Write the configuration. If the file holds a different one, rename that first."""
    if os.path.isfile(path):
        with open(path, "rb") as file:
            earlier = file.read()
        if earlier != text.encode():  # Windows can rename the file only once it is closed.
            earlier_runs.set_aside([path])
    with replacing(path) as draft:
        draft.write(text.encode())


def save_checkpoint(path: str, state: Any) -> None:
    torch = imported("torch")  # A program that has not imported it holds none of its tensors.
    with replacing(path) as draft:
        (pickle.dump if torch is None else torch.save)(state, draft)
