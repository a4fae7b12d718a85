"""A tool's table is one row of LAYOUTS, and nothing else has to know of it."""

import ast
import json
import pathlib

import judge
import pytest
from helpers import needs, one_warning

import tfcompat_summary
from tfcompat_summary import cli
from tfcompat_summary.tables.read import layouts
from tfcompat_summary.tables.read.files import tables_in
from tfcompat_summary.tables.read.layouts import Layout

PACKAGE = pathlib.Path(tfcompat_summary.__file__).parent

ROWS = [
    {"tick": 10, "clock": 1700000001, "gain": 0.5},
    {"tick": 30, "clock": 1700000002, "gain": 2},
]
CSV = "Tick,clock,gain\n10,1700000001,0.5\n30,1700000002,2\n"

# For each new row: its fields besides the columns, and a file that it should find and read.
NEW_TOOLS = [
    ({"file_names": ("ticks.dat",)}, "ticks.dat", CSV),
    ({"file_names": ("ticks.jsonl",)}, "Ticks.jsonl", "\n".join(map(json.dumps, ROWS))),
    ({"part_endings": (".ticks",)}, "worker0.ticks", CSV),
    ({"file_names": ("ticks.csv",), "is_in_checkpoints": True}, "checkpoint-2/ticks.csv", CSV),
    (
        {"file_names": ("state.json",), "rows_key": "ticks"},
        "state.json",
        json.dumps({"ticks": ROWS, "others": [{"gain": 7}]}),
    ),
]


@needs("numpy")
@pytest.mark.parametrize("fields, name, text", NEW_TOOLS, ids=[tool[1] for tool in NEW_TOOLS])
def test_one_new_row_serves_convert_and_compare(tmp_path, monkeypatch, fields, name, text):
    source, copy = tmp_path / "runs" / "a", tmp_path / "copy"
    (source / name).parent.mkdir(parents=True)
    (source / name).write_text(text)
    assert tables_in(str(source)) == []

    row = Layout("A new tool", step_column="tick", time_column="clock", **fields)
    monkeypatch.setattr(layouts, "LAYOUTS", [*layouts.LAYOUTS, row])

    assert cli.main(["convert", str(source), str(copy)]) == 0
    points = [(point.step, point.wall_time) for point in judge.points(copy, "gain")]
    assert points == [(10, 1700000001), (30, 1700000002)]
    (group,) = tfcompat_summary.compare(source.parent, "gain").values()
    assert (group.steps.tolist(), group.mean.tolist()) == ([10, 30], [0.5, 2])


@needs("numpy")
def test_compare_reads_numbers_that_json_has_in_quotes(tmp_path):
    rows = [["1700000001", "10", "0.5"], ["1700000004", "30", "2"]]
    rows = [dict(zip(["Wall time", "Step", "Value"], row), gain=row[2]) for row in rows]
    (tmp_path / "curve.json").write_text(json.dumps(rows))
    (group,) = tfcompat_summary.compare(tmp_path / "curve.json", "gain", axis="time").values()
    assert (group.steps.tolist(), group.mean.tolist()) == ([0, 3], [0.5, 2])


@needs("numpy")
def test_wall_times_in_milliseconds_get_a_warning(tmp_path):
    table = tmp_path / "curve.csv"
    table.write_text("Wall time,Step,Value\n1700000001000,1,0.5\n1700000002000,2,2\n")
    with one_warning("curve.csv, line 2", "1700000001000", "milliseconds"):
        tfcompat_summary.compare(table, "Value")


def test_a_folders_tables_come_in_the_order_of_the_rows(tmp_path):
    best_first = """progress.csv progress.json progress.txt metrics.csv results.csv result.json
        trainer_state.json training.log training.csv history.csv 0.monitor.csv
        checkpoint-10/trainer_state.json""".split()
    for name in [*best_first, "checkpoint-9/trainer_state.json", "metrics_2.csv", "notes.csv"]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    assert tables_in(str(tmp_path)) == [[str(tmp_path / name)] for name in best_first]


def strings_in(path):
    """The string literals of a module, without its docstrings."""
    nodes = list(ast.walk(ast.parse(path.read_text(encoding="utf-8"))))
    docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
    for node in nodes:
        if type(node).__name__ in ("Str", "Constant") and node not in docstrings:
            yield str(ast.literal_eval(node))


@needs("once")
def test_only_the_rows_spell_a_tables_file_name():
    names = [name for row in layouts.LAYOUTS for name in (*row.file_names, *row.part_endings)]
    spelling = {
        path.relative_to(PACKAGE).as_posix()
        for path in PACKAGE.rglob("*.py")
        for text in strings_in(path)
        if any(name in text.replace("{}", "").replace("\\", "") for name in names)
    }
    assert spelling == {"tables/read/layouts.py"}
