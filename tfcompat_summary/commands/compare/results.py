"""Turns a comparison into a table with a row for each group, a figure, or new runs."""

import io
import json
import math
import os
import re
from typing import Any, Dict, List, NamedTuple, Optional

import numpy as np

from ...analysis.comparison import Comparison
from ...analysis.group import SPREADS
from ...encoders import markdown
from ...environment.optional import require
from ...system import paths
from ...tables import cells
from ...tables.rows import unique_key
from ..common.numbers import for_json
from ..common.saving import NewRuns, save_file

_FIGURES = (".png", ".pdf", ".svg")
_TABLES = (".csv", ".json", ".md")
_LOWER_IS_BETTER = (
    r"(?i)loss|error|cost|regret|perplexity|(?<![a-z])(err|r?mse|mae|nll|ppl|wer|fid)\b"
)


class Estimate(NamedTuple):
    """A group's central value and band at one step."""

    value: float = math.nan
    low: float = math.nan
    high: float = math.nan
    step: Optional[float] = None


def check_output(path: str) -> None:
    """Refuse a bad name, or a figure without matplotlib, before the runs are read."""
    ending = _ending(path)
    if ending in _FIGURES:
        require("matplotlib")
    elif ending and ending not in _TABLES:
        endings = ", ".join(_FIGURES + _TABLES)
        raise ValueError(f"cannot write {path}: end it in {endings} or, for a folder, in /")


def _ending(path: str) -> str:
    return "" if os.path.isdir(path) else os.path.splitext(path)[1].lower()


class Results:
    """The final and the best value of each group. `best` is "max", "min", or None to guess."""

    def __init__(self, groups: Comparison, spread: str, best: Optional[str]) -> None:
        self._groups = groups
        self._spread = spread
        self._best = best or ("min" if re.search(_LOWER_IS_BETTER, groups.tag) else "max")
        self._bands = {name: group.band(spread) for name, group in groups.items()}

    def caption(self) -> str:
        groups = self._groups
        count = sum(len(group.runs) for group in groups.values())
        return f"{groups.tag} in {count} run(s), {groups.grouping}; {SPREADS[self._spread]}"

    def text_rows(self) -> List[List[str]]:
        """Return the header and the rows, with rounded numbers."""
        at = "at second" if self._groups.axis == "time" else "at step"
        rows = [["group", "runs", "final", at, f"best ({self._best})", at]]
        for name, group in self._groups.items():
            rows.append([name, str(len(group.runs))])
            for estimate in self._estimates(name).values():
                value = self._as_text(estimate, len(group.runs))
                rows[-1] += [value, "" if estimate.step is None else _rounded(estimate.step)]
        return rows

    def write(self, path: str) -> None:
        ending = _ending(path)
        if not ending:
            self._write_runs(paths.resolve(path))
        elif ending in _FIGURES:
            save_file([self._figure(ending[1:])], path)
        else:
            text = {".csv": self._csv, ".json": self._json, ".md": self._markdown}[ending]()
            save_file([text.encode(errors="backslashreplace")], path)

    def _estimates(self, name: str) -> Dict[str, Estimate]:
        columns = (*self._bands[name], self._groups[name].steps)
        centre = columns[0]

        def at(index: Any) -> Estimate:
            return Estimate(*(column[index].item() for column in columns))

        find_best = np.nanargmin if self._best == "min" else np.nanargmax
        return {
            "final": at(-1) if centre.size else Estimate(),
            "best": Estimate() if np.isnan(centre).all() else at(find_best(centre)),
        }

    def _as_text(self, estimate: Estimate, runs: int) -> str:
        value, low, high, step = estimate
        if step is None:
            return "-"
        if runs == 1 or math.isnan(high):
            return _rounded(value)
        if self._spread == "quartiles":
            return f"{_rounded(value)} [{_rounded(low)}, {_rounded(high)}]"
        return f"{_rounded(value)} ± {_rounded(high - value, 2)}"

    def _numbers(self, name: str) -> Dict[str, Any]:
        return {
            title if field == "value" else f"{title}_{field}": number
            for title, estimate in self._estimates(name).items()
            for field, number in zip(Estimate._fields, estimate)
        }

    def _csv(self) -> str:
        keys = list(dict.fromkeys(key for group in self._groups.values() for key in group.hparams))
        own = ["runs", *self._numbers(next(iter(self._groups)))]
        rows: List[List[Any]] = [["group", *(unique_key(k, ["group", *own]) for k in keys), *own]]
        for name, group in self._groups.items():
            values = [group.hparams.get(key) for key in keys]
            rows.append([name, *values, len(group.runs), *self._numbers(name).values()])
        return "".join(",".join(map(cells.encode, row)) + "\n" for row in rows)

    def _json(self) -> str:
        rows = []
        for name, group in self._groups.items():
            columns = [[*map(for_json, a.tolist())] for a in (group.steps, *self._bands[name])]
            rows.append(
                {
                    "group": name,
                    "hparams": {key: for_json(value) for key, value in group.hparams.items()},
                    "runs": group.runs,
                    **{key: for_json(number) for key, number in self._numbers(name).items()},
                    "curve": dict(zip(("step", "value", "low", "high"), columns)),
                }
            )
        return "[\n" + ",\n".join(map(json.dumps, rows)) + "\n]\n"

    def _markdown(self) -> str:
        header, *rows = self.text_rows()
        return f"{markdown.inline(self.caption())}\n\n{markdown.table(header, rows)}\n"

    def _figure(self, form: str) -> bytes:
        file = io.BytesIO()
        # Many journals refuse the Type 3 fonts that matplotlib embeds by default.
        with require("matplotlib").rc_context({"pdf.fonttype": 42}):
            self._groups.plot(spread=self._spread).savefig(file, format=form, bbox_inches="tight")
        return file.getvalue()

    def _write_runs(self, root: str) -> None:
        """Write a run for each group, with its central curve and a margin chart of its band."""
        tag = self._groups.tag
        tags = [tag, f"{tag}/low", f"{tag}/high"]
        folders = {name: paths.safe_name(name) for name in self._groups}
        with NewRuns(root, folders.values()) as new_runs:
            for name, group in self._groups.items():
                with new_runs.writer(folders[name]) as writer:
                    writer.add_custom_scalars_marginchart(tags, "compare", tag)
                    if group.hparams:
                        writer.add_hparams(group.hparams)
                    band = self._bands[name][: 3 if len(group.runs) > 1 else 1]
                    # Steps are whole numbers, so on a time axis each second keeps its last point.
                    for step, numbers in dict(zip(map(int, group.steps), zip(*band))).items():
                        writer.log(dict(zip(tags, numbers)), step)


def _rounded(number: float, digits: int = 4) -> str:
    """Round to a few significant digits, without an exponent for ordinary large numbers."""
    return f"{number:.0f}" if 10**digits - 1 <= abs(number) < 1e15 else f"{number:.{digits}g}"
