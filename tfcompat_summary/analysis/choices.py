"""Applies the user's options for grouping: `by`, `group` and `panel`."""

import re
from typing import Any, Callable, List, Optional, Sequence, Set, Union

from ..reader.selection import near
from .curves import Curve
from .hparams import differing, label

Chooser = Union[None, str, "re.Pattern[str]", Callable[[str], Any]]

ENVIRONMENT = "environment"  # As a panel, this stands for whatever names the environment.
_ENVIRONMENT_KEY = re.compile(r"(?i)(.*[/.])?(env|environment|gym|task|game|dataset)(_?(id|name))?")
_ENVIRONMENT_IN_NAME = r"^(?:([^/]+?)__|([^/]+)/)"  # CleanRL's first word, or the first folder


def known_keys(curves: List[Curve]) -> Set[str]:
    return {key for curve in curves for key in curve.hparams}


def check_keys(by: Sequence[str], curves: List[Curve]) -> None:
    known = known_keys(curves)
    for key in by:
        if key not in known:
            raise ValueError(f"no run has the hyperparameter {key!r}; {near(key, known)}")


def chosen(chooser: Chooser, run: str) -> Optional[List[str]]:
    """The words that a function or a regular expression gives a run, or None if it gives none.

    An expression gives its groups, or without any all that it matches.
    """
    if chooser is None:
        return None
    if callable(chooser):
        word = chooser(run)
        return None if word is None else [str(word)]
    try:
        match = re.search(chooser, run)
    except re.error as error:
        raise ValueError(f"{chooser!r} is not a regular expression: {error}") from None
    return None if match is None else [word for word in match.groups() or [match.group()] if word]


def panels_of(panel: Chooser, curves: List[Curve]) -> List[str]:
    """The title of each curve's panel; empty without panels."""
    if panel is None:
        return [""] * len(curves)
    known = known_keys(curves)
    if panel == ENVIRONMENT and panel not in known:
        keys = filter(_ENVIRONMENT_KEY.fullmatch, differing([curve.hparams for curve in curves]))
        in_names = any(chosen(_ENVIRONMENT_IN_NAME, curve.run) for curve in curves)
        return panels_of(next(keys, _ENVIRONMENT_IN_NAME if in_names else None), curves)
    if isinstance(panel, str) and panel in known:
        values = [curve.hparams.get(panel, "other") for curve in curves]
        return [value if isinstance(value, str) else label({panel: value}) for value in values]
    words = [chosen(panel, curve.run) for curve in curves]
    if isinstance(panel, str) and not any(words):
        problem = f"the panel {panel!r} matches no run's name, and is no hyperparameter"
        raise ValueError(f"{problem}; {near(panel, known)}")
    return [", ".join(each or ["other"]) for each in words]
