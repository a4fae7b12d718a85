"""What a run already holds. The reader is imported late, so that programs start quickly."""

import functools
from typing import Any, Dict, Tuple


@functools.lru_cache(maxsize=None)
def load_reader() -> Tuple[Any, Any, Any]:
    """The modules are kept, because a `__del__` that writes at exit can import nothing."""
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
