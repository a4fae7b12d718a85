"""The settings that trainers log as text when they start."""

import ast
import contextlib
import itertools
import json
import re
from typing import Any, Callable, Dict

from ..reader.damage import DamageCollector
from ..reader.events import values_in
from ..reader.runs import Run

_OPENING_RECORDS = 10  # A search of whole files would double the time that reading them takes.


def logged_settings(run: Run) -> Dict[str, Any]:
    """The nested settings in the texts at the start of a run's files."""
    settings: Dict[str, Any] = {}
    for file in run.files(DamageCollector()):
        for _, record in itertools.islice(file.records(), _OPENING_RECORDS):
            for tag in (tag for tag in _PARSERS if tag.encode() in record):
                for spelling in (tag, f"{tag}/text_summary"):  # torch's writer adds the ending.
                    for text in values_in(record, spelling, "text"):
                        settings.update(_PARSERS[tag](str(text)))
    return settings


def _json_object(text: str) -> Dict[str, Any]:
    with contextlib.suppress(ValueError):  # Other programs use the tag for other text.
        content = json.loads(text)
        if isinstance(content, dict):
            return content
    return {}


def _table(text: str) -> Dict[str, Any]:
    """The rows of a Markdown table of names and values, below its two lines of header."""
    rows = re.findall(r"(?m)^\| *([^|\n]*?) *\| *(.*?) *\|$", text)[2:]
    return {name: _literal(value) for name, value in rows}


def _literal(text: str) -> Any:
    if re.fullmatch(r"True|False|None|-?(0|[1-9]\d*)(\.\d+)?(e[-+]\d+)?", text):
        return ast.literal_eval(text)
    return text


_PARSERS: Dict[str, Callable[[str], Dict[str, Any]]] = {
    "args": _json_object,  # Hugging Face
    "model_config": lambda text: {"model": _json_object(text)},
    "hyperparameters": _table,  # CleanRL
}
