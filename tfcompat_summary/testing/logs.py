"""A folder of logs, as a test looks at it."""

import os
from typing import TYPE_CHECKING, Any, Dict, Iterable, List, NoReturn, Optional, Tuple

if TYPE_CHECKING:
    from pathlib import Path

    from ..reader.events import Event
    from ..system.paths import PathLike

__tracebackhide__ = True  # pytest then shows a failure at the line of the test.

_SHOWN_AT_EACH_END = 5


class SummaryLogs:
    """A folder to log into, which can stand wherever a path can, and what was logged there.

    Each call reads the files anew. `run` is a sub-folder's name as TensorBoard shows it, such
    as "train" or "."; it is needed only where several runs have the tag.
    """

    def __init__(self, path: "PathLike") -> None:
        self._path = os.fsdecode(path)

    def __fspath__(self) -> str:
        return self._path

    def __str__(self) -> str:
        return self._path

    def __repr__(self) -> str:
        return f"SummaryLogs({self._path!r})"

    @property
    def path(self) -> "Path":
        """The folder."""
        from pathlib import Path

        return Path(self._path)

    def tags(self, run: Optional[str] = None) -> List[str]:
        """The tags of every kind, sorted."""
        return sorted({tag for name, tag in self._read() if run in (None, name)})

    def events(self, tag: str, run: Optional[str] = None) -> List["Event"]:
        """The tag's events, as `read_events` gives them. The test fails if there are none."""
        by_run = self._runs_with(tag, run)
        if not by_run:
            self._fail(f"{tag!r} was not logged" + (f" in the run {run!r}" if run else ""))
        if len(by_run) > 1:
            self._fail(f"{tag!r} is in {len(by_run)} runs; choose one with run=")
        return next(iter(by_run.values()))

    def steps(self, tag: str, run: Optional[str] = None) -> List[int]:
        """The step of each of the tag's events."""
        return [event.step for event in self.events(tag, run)]

    def values(self, tag: str, run: Optional[str] = None) -> List[Any]:
        """The value of each of the tag's events."""
        return [event.value for event in self.events(tag, run)]

    def assert_logged(
        self,
        tag: str,
        *,
        steps: Optional[Iterable[int]] = None,
        values: Optional[Iterable[Any]] = None,
        kind: Optional[str] = None,
        run: Optional[str] = None,
    ) -> None:
        """Fail unless the tag was logged, with exactly these steps, values and kind if given.

        Scalars are stored as float32, so they need only agree to one part in a million.
        """
        events = self.events(tag, run)
        kinds = sorted({event.kind for event in events})
        if kind is not None and kinds != [kind]:
            self._fail(f"{tag!r} is of the kind {' and '.join(kinds)}, not {kind}")
        if steps is not None:
            self._compare(tag, "steps", [event.step for event in events], list(steps))
        if values is not None:
            self._compare(tag, "values", [event.value for event in events], list(values))

    def assert_not_logged(self, tag: str, *, run: Optional[str] = None) -> None:
        """Fail if the tag was logged."""
        if self._runs_with(tag, run):
            self._fail(f"{tag!r} was logged")

    def _compare(self, tag: str, what: str, actual: List[Any], expected: List[Any]) -> None:
        differences = [i for i, pair in enumerate(zip(actual, expected)) if not _agree(*pair)]
        if differences:
            index = differences[0]
            detail = f"at index {index} is {actual[index]!r}, not {expected[index]!r}"
        elif len(actual) != len(expected):
            detail = f"there are {len(actual)}, not {len(expected)}"
        else:
            return
        self._fail(f"{tag!r} has the {what} {_brief(actual)}, not {_brief(expected)}: {detail}")

    def _runs_with(self, tag: str, run: Optional[str]) -> Dict[str, List["Event"]]:
        logged = self._read().items()
        return {name: events for (name, t), events in logged if t == tag and run in (None, name)}

    def _read(self) -> Dict[Tuple[str, str], List["Event"]]:
        """The events by run and tag."""
        from ..reader.events import read_events
        from ..reader.runs import search

        logged: Dict[Tuple[str, str], List[Event]] = {}
        for name in search(self._path):
            for event in read_events(os.path.join(self._path, name)):
                if event.tag is not None:
                    logged.setdefault((name, event.tag), []).append(event)
        return logged

    def _fail(self, problem: str) -> NoReturn:
        lines = [
            f"  {tag!r}{'' if run == '.' else f' in the run {run!r}'}: {events[0].kind}, "
            f"steps {_brief([event.step for event in events])}"
            for (run, tag), events in sorted(self._read().items())
        ]
        heading = f"{self._path} holds:" if lines else f"Nothing was logged in {self._path}"
        raise AssertionError("\n".join([problem, heading, *lines]))


def _agree(actual: Any, expected: Any) -> bool:
    import numpy as np

    if isinstance(actual, float) and not isinstance(expected, str):
        return bool(np.isclose(actual, float(expected), rtol=1e-6, atol=1e-45, equal_nan=True))
    if isinstance(actual, np.ndarray):
        return bool(np.array_equal(actual, expected))
    return bool(actual == expected)


def _brief(items: List[Any]) -> str:
    texts = [f"{item:.7g}" if isinstance(item, float) else repr(item) for item in items]
    if len(texts) > 2 * _SHOWN_AT_EACH_END:
        texts[_SHOWN_AT_EACH_END:-_SHOWN_AT_EACH_END] = ["..."]
    return f"[{', '.join(texts)}]"
