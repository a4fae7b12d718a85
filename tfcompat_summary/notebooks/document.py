"""Reads a notebook to run it, and saves the copy that gets its outputs."""

import os
import re
from pathlib import Path
from typing import Any, List

from ..environment.optional import require
from ..system import folders

_DRAWN_OVER = r"(?m)^.*\r(?=[^\r\n])"


def read(path: str) -> Any:
    """Return it in today's format, without the outputs of its author's run."""
    nbformat = require("nbformat")
    try:
        # `nbformat.read` would also log each field that Colab has added to the format.
        notebook = nbformat.convert(nbformat.reader.reads(Path(path).read_text("utf-8-sig")), 4)
        metadata = notebook.metadata
        language = metadata.get("kernelspec", {}).get("language") or "python"
        for cell in notebook.cells:
            cell.setdefault("metadata", nbformat.NotebookNode())
            if cell.cell_type == "code":
                cell.update(outputs=[], execution_count=None)
    except (AttributeError, LookupError, TypeError, ValueError, nbformat.ValidationError) as error:
        raise ValueError(f"{path} is not a notebook: {str(error).splitlines()[0]}") from None
    if not language.lower().startswith("python"):
        raise ValueError(f"{path} is a notebook for {language}, and only Python can be patched")
    metadata.pop("widgets", None)
    return notebook


def place_for_copy(path: str, wanted: str) -> str:
    copy = wanted or "{}.out{}".format(*os.path.splitext(path))
    if os.path.exists(copy) and os.path.samefile(path, copy):
        raise ValueError(f"{copy} is the notebook itself; give --output another file")
    if os.path.isdir(copy):
        raise ValueError(f"{copy} is a folder; give --output a file")
    return copy


def join_last_text(outputs: List[Any]) -> None:
    """Add new text to the text before it, and drop the frames that a progress bar has drawn over.

    nbclient's own way would move all text of a cell in front of its figures.
    """
    if len(outputs) > 1 and outputs[-2].get("name") == outputs[-1]["name"]:
        text = outputs.pop()["text"]
        finished, newline, line = outputs[-1]["text"].rpartition("\n")
        outputs[-1]["text"] = finished + newline + re.sub(_DRAWN_OVER, "", line + text)


def save(notebook: Any, path: str) -> None:
    text = require("nbformat.v4").writes(notebook) + "\n"
    with folders.saving(path) as file:
        file.write(text.encode("utf-8", "backslashreplace"))
