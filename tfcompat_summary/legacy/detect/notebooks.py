"""The code cells of a Jupyter notebook, as plain Python."""

import json
import re
from typing import List, Tuple

# The magics after which the rest of a cell is still Python.
_PYTHON_CELL_MAGICS = ("%%capture", "%%prun", "%%time", "%%writefile")
_MAGIC_LINE = r"(?m)^([ \t]*)(?:\w+ *= *)?(?:![^=]|%[a-zA-Z%]|\?|[\w.]+\?+$).*(?:(?<=\\)\n.*)*"


def cells_as_typed(path: str) -> List[Tuple[int, str]]:
    """Each code cell with its number among all cells, from 1."""
    with open(path, "rb") as file:
        notebook = json.loads(file.read())
    try:
        # Format 3 kept its cells in worksheets.
        cells = (notebook.get("worksheets") or [notebook])[0]["cells"]
        return [
            (number, "".join(cell.get("source") or cell.get("input") or ""))
            for number, cell in enumerate(cells, start=1)
            if cell["cell_type"] == "code"
        ]
    except (AttributeError, LookupError, TypeError):
        raise ValueError("it is not a notebook") from None


def code_cells(path: str) -> List[Tuple[int, str]]:
    """As `cells_as_typed`, with magics replaced by `pass`."""
    return [
        (number, re.sub(_MAGIC_LINE, _blank, source))
        for number, source in cells_as_typed(path)
        if not source.lstrip().startswith("%%") or source.lstrip().startswith(_PYTHON_CELL_MAGICS)
    ]


def _blank(match: "re.Match[str]") -> str:
    return match.group(1) + "pass" + "\n" * match.group().count("\n")
