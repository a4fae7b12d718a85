"""Acme's other loggers take the label first, so `logdir` and `label` get swapped."""

import re
from typing import Any

_USUAL_LABEL = r"(?i)(actor|learner|evaluator|(environment|train|eval)_loop)([_-]?\d+)?"
_SURE_PATH = r"[/\\~]|\.\.?([/\\]|$)|[A-Za-z]:[/\\]|[\w+.-]+://"
_USUAL_FOLDER = r"(logs?|logdir|runs?|results|tb|tensorboard|tmp)([/\\]|$)"


def look_swapped(logdir: Any, label: Any) -> bool:
    return _likeness_to_a_folder(label) > _likeness_to_a_folder(logdir)


def _likeness_to_a_folder(argument: Any) -> int:
    """What is on the disk does not count: an earlier run with this mistake has put it there."""
    if hasattr(argument, "__fspath__") or re.match(_SURE_PATH, str(argument)):
        return 3
    if re.match(_USUAL_FOLDER, str(argument)):
        return 2
    return 0 if re.fullmatch(_USUAL_LABEL, str(argument)) else 1
