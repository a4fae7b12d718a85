"""What a run already holds. The reader is imported late, so that programs start quickly."""

import functools
import itertools
import os
from typing import Any, Dict, Tuple

from ..backends.names import made_by_copy

_MAX_FOLDERS = 200  # A run's folder may be the top of a large tree.


@functools.lru_cache(maxsize=None)
def load_reader() -> Tuple[Any, Any, Any]:
    """Import the reader and cache it, because a `__del__` that writes at exit cannot import."""
    from ..reader import events, last, runs

    return events, last, runs


def last_steps(logdir: str) -> Dict[str, Tuple[int, str]]:
    """Each tag's last step and kind."""
    _, last, runs = load_reader()
    return last.last_steps(runs.run_in(logdir))  # type: ignore[no-any-return]


def first_value(logdir: str, tag: str, writer_id: str = "") -> Any:
    """The tag's first value, or None. With `writer_id`, only that writer's files are read."""
    events, _, runs = load_reader()
    try:
        run = runs.run_in(logdir)
    except FileNotFoundError:
        return None
    return events.first_value(run._replace(names=[n for n in run.names if writer_id in n]), tag)


def copies_wrote_below(logdir: str, writer_id: str) -> bool:
    """Whether a forked child or a pickled copy has made a file in a local sub-run."""
    found = itertools.islice(os.walk(logdir), _MAX_FOLDERS)
    return any(made_by_copy(name, writer_id) for _, _, names in found for name in names)
