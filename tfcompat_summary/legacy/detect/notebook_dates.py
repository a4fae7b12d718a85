"""When a notebook was run, by its own record. One that comes from Colab has no git to ask."""

import datetime
import json
import re
from typing import Any, Dict, Optional, Sequence

from . import notebooks
from .git_dates import LastChange
from .whole_notebook import is_notebook

# Jupyter saves the version of Python, and leaves the stamps of other tools as they are. From this
# version on, the notebook may thus have been ported to Keras 3 since those stamps.
_PYTHON_OF_KERAS_3 = (3, 9)


def last_run(files: Sequence[str]) -> Optional[LastChange]:
    """The day on which the notebook among these files was run, if it says so."""
    path = next(filter(is_notebook, files), None)
    if path is None:
        return None
    try:
        with open(path, "rb") as file:
            document = json.loads(file.read())
        python = document.get("metadata", {}).get("language_info", {}).get("version", "")
        cells = notebooks.cells_in(document)
        days = sorted(filter(None, (_day_in(cell.get("metadata", {})) for cell in cells)))
        is_stale = tuple(map(int, re.findall(r"\d+", python))) >= _PYTHON_OF_KERAS_3
    except (AttributeError, LookupError, OSError, OverflowError, TypeError, ValueError):
        return None
    # The median passes over forgotten cells, and over the first few of a new attempt that failed.
    return LastChange(days[len(days) // 2], is_exact=True) if days and not is_stale else None


def _day_in(metadata: Dict[str, Any]) -> Optional[datetime.date]:
    milliseconds = metadata.get("executionInfo", {}).get("timestamp")  # Colab writes this.
    if milliseconds:
        return datetime.datetime.fromtimestamp(milliseconds / 1000, datetime.timezone.utc).date()
    of_jupyter = metadata.get("ExecuteTime", {}).get("start_time")
    text = of_jupyter or metadata.get("execution", {}).get("iopub.execute_input")
    return datetime.date(*map(int, text[:10].split("-"))) if text else None
