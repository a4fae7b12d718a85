"""Chooses runs and tags by shell-style patterns."""

from fnmatch import fnmatchcase
from typing import Dict, Sequence

from ..reader.runs import Run, all_runs, listing


def matches(name: str, patterns: Sequence[str]) -> bool:
    """Whether any pattern fits, or there is none. A name with brackets also matches itself."""
    return not patterns or name in patterns or any(fnmatchcase(name, p) for p in patterns)


def select_runs(path: str, patterns: Sequence[str] = ()) -> Dict[str, Run]:
    runs = all_runs(path)
    selected = {name: run for name, run in runs.items() if matches(name, patterns)}
    if not selected:
        raise ValueError(f"no run matches --run; there are {listing(list(runs))}")
    return selected
