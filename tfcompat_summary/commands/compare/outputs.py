"""Writes the results for one tag or several: as a table, a figure or new runs."""

import io
import json
import os
from typing import Any, Dict, List, Optional

from ...analysis import plot
from ...encoders import markdown
from ...environment.optional import require
from ...reader.selection import near
from ...system import paths
from ...tables import cells
from ...tables.rows import unique_key
from ..common.numbers import for_json
from ..common.saving import NewRuns, save_file
from .results import Results

_FIGURES = (".png", ".pdf", ".svg")
_TABLES = (".csv", ".json", ".md")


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


def wording_of(
    all_results: List[Results], xlabel: Optional[str], ylabel: Optional[str], legend: List[str]
) -> plot.Wording:
    """Each of `legend` is GROUP=TEXT, where both sides may have equals signs of their own."""
    labels = plot.labels_in(_panels(all_results))
    texts = {}
    for entry in legend:
        label = max((each for each in labels if entry.startswith(f"{each}=")), key=len, default="")
        if not label:
            hint = near(entry.rpartition("=")[0] or entry, labels)
            raise ValueError(f"--legend takes GROUP=TEXT, and {entry!r} names no group; {hint}")
        texts[label] = entry[len(label) + 1 :]
    return plot.Wording(xlabel, ylabel, texts)


def write(all_results: List[Results], path: str, wording: plot.Wording) -> None:
    ending = _ending(path)
    if not ending:
        _write_runs(all_results, paths.resolve(path))
    elif ending in _FIGURES:
        save_file([_figure(all_results, ending[1:], wording)], path)
    else:
        text = {".csv": _csv, ".json": _json, ".md": _markdown}[ending](all_results)
        save_file([text.encode(errors="backslashreplace")], path)


def _names(all_results: List[Results], results: Results, name: str) -> Dict[str, str]:
    """What a row is about. The tag and the panel are named only where there are any to tell."""
    names = {"tag": results.groups.tag} if len(all_results) > 1 else {}
    panel = results.groups[name].panel
    return {**names, "group": name, **({"panel": panel} if panel else {})}


def _csv(all_results: List[Results]) -> str:
    rows = []
    for results in all_results:
        for name, group in results.groups.items():
            numbers = {"runs": len(group.runs), **results.numbers(name)}
            rows.append((_names(all_results, results, name), group.hparams, numbers))
    names, keys, own = (list(dict.fromkeys(k for row in part for k in row)) for part in zip(*rows))
    lines: List[List[Any]] = [[*names, *(unique_key(key, names + own) for key in keys), *own]]
    for about, hparams, numbers in rows:
        lines.append([*map(about.get, names), *map(hparams.get, keys), *numbers.values()])
    return "".join(",".join(map(cells.encode, line)) + "\n" for line in lines)


def _json(all_results: List[Results]) -> str:
    rows = []
    for results in all_results:
        for name, group in results.groups.items():
            columns = [[*map(for_json, a.tolist())] for a in (group.steps, *results.bands[name])]
            rows.append(
                {
                    **_names(all_results, results, name),
                    "hparams": {key: for_json(value) for key, value in group.hparams.items()},
                    "runs": group.runs,
                    **{key: for_json(number) for key, number in results.numbers(name).items()},
                    "curve": dict(zip(("step", "value", "low", "high"), columns)),
                }
            )
    return "[\n" + ",\n".join(map(json.dumps, rows)) + "\n]\n"


def _markdown(all_results: List[Results]) -> str:
    tables = []
    for results in all_results:
        header, *rows = results.text_rows()
        tables.append(f"{markdown.inline(results.caption())}\n\n{markdown.table(header, rows)}\n")
    return "\n".join(tables)


def _panels(all_results: List[Results]) -> List[plot.Panel]:
    return [panel for each in all_results for panel in plot.panels_of(each.groups.tag, each.groups)]


def _figure(all_results: List[Results], form: str, wording: plot.Wording) -> bytes:
    file = io.BytesIO()
    first = all_results[0]
    # Many journals refuse the Type 3 fonts that matplotlib embeds by default.
    with require("matplotlib").rc_context({"pdf.fonttype": 42}):
        figure = plot.draw(_panels(all_results), first.groups.axis, first.spread, wording)
        figure.savefig(file, format=form, bbox_inches="tight")
    return file.getvalue()


def _write_runs(all_results: List[Results], root: str) -> None:
    """Write a run for each group, with its central curves and margin charts of their bands."""
    folders = {name: paths.safe_name(name) for results in all_results for name in results.groups}
    with NewRuns(root, folders.values()) as new_runs:
        for name, folder in folders.items():
            having = [results for results in all_results if name in results.groups]
            with new_runs.writer(folder) as writer:
                if having[0].groups[name].hparams:
                    writer.add_hparams(having[0].groups[name].hparams)
                for results in having:
                    _write_band(writer, results, name)


def _write_band(writer: Any, results: Results, name: str) -> None:
    tag = results.groups.tag
    group = results.groups[name]
    tags = [tag, f"{tag}/low", f"{tag}/high"]
    writer.add_custom_scalars_marginchart(tags, "compare", tag)
    band = results.bands[name][: 3 if len(group.runs) > 1 else 1]
    # Steps are whole numbers, so on a time axis each second keeps its last point.
    for step, numbers in dict(zip(map(int, group.steps), zip(*band))).items():
        writer.log(dict(zip(tags, numbers)), step)
