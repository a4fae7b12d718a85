import csv
import itertools
import json
import os
import sys

import pytest
from helpers import KILLED, needs, one_warning, script

from tfcompat_summary.tables.read import delimited
from tfcompat_summary.tables.text_files import read_text
from tfcompat_summary.tables.write.csv_table import CsvTable

pytestmark = needs("each-python")


def rows(path):
    with open(path, newline="", encoding="utf-8") as file:
        return list(csv.reader(file))


def test_a_late_key_pads_the_earlier_rows(tmp_path):
    table = CsvTable(str(tmp_path / "t.csv"))
    for number in range(999):
        table.write({"n": number, "text": 'a\n"b"'})
    table.write({"late": 1})
    expected = [[str(number), 'a\n"b"', ""] for number in range(999)]
    assert rows(tmp_path / "t.csv") == [["n", "text", "late"], *expected, ["", "", "1"]]
    assert [path.name for path in tmp_path.iterdir()] == ["t.csv"]


def test_long_and_odd_cells_survive_a_resume_and_a_new_column(tmp_path):
    path, limit = str(tmp_path / "t.csv"), csv.field_size_limit()
    texts = ["1, " * limit, "é\0,\r\n", ' a, "b"', "\x85\u2028"]
    for row in [*({"a": " lead", "b": text} for text in texts), {"c": 1}]:
        table = CsvTable(path)
        table.write(row)
        table.close()
    assert table.rows == 5
    cells = [row for _, row in delimited.parse(read_text(path), path).rows]
    assert cells == [*([" lead", text, ""] for text in texts), ["", "", "1"]]
    assert csv.field_size_limit() == limit


@pytest.mark.parametrize("call", ["fsync", "replace"])
def test_a_kill_during_the_rewrite_loses_nothing(tmp_path, call):
    code = f"""
        import os
        from tfcompat_summary.tables.write.csv_table import CsvTable
        table = CsvTable(os.path.abspath("t.csv"))
        table.write(dict(a=1))
        os.{call} = lambda *_: os.kill(os.getpid(), 9)
        table.write(dict(a=2, b=3))
    """
    script(code, cwd=tmp_path, status=KILLED)
    assert rows(tmp_path / "t.csv") == [["a"], ["1"]]


@needs("posix")
def test_a_full_disk_leaves_no_torn_row(tmp_path):
    code = """
        import os, resource
        from tfcompat_summary.tables.write.csv_table import CsvTable
        table = CsvTable(os.path.abspath("t.csv"))
        table.write(dict(a=1))
        unlimited = resource.getrlimit(resource.RLIMIT_FSIZE)
        resource.setrlimit(resource.RLIMIT_FSIZE, (20, unlimited[1]))
        for row in ({"a": "x" * 99}, {"b" * 99: 1}):
            try:
                table.write(row)
            except OSError as error:
                print("t.csv" in str(error))
        resource.setrlimit(resource.RLIMIT_FSIZE, unlimited)
        table.write(dict(a=2))
    """
    assert script(code, cwd=tmp_path).stdout == "True\nTrue\n"
    assert rows(tmp_path / "t.csv") == [["a"], ["1"], ["2"]]


@needs("posix")
def test_forked_children_add_rows_and_columns_together(tmp_path):
    code = """
        import multiprocessing, os
        from tfcompat_summary.tables.write.csv_table import CsvTable
        table = CsvTable(os.path.abspath("t.csv"))
        def work(name):
            for n in range(40):
                table.write({f"{name}{n // 4}": n})
        context = multiprocessing.get_context("fork")
        children = [context.Process(target=work, args=name) for name in "abc"]
        for child in children:
            child.start()
        work("p")
        for child in children:
            child.join()
    """
    script(code, cwd=tmp_path)
    header, *body = rows(tmp_path / "t.csv")
    assert {len(row) for row in body} == {40}
    filled = sorted((key, int(cell)) for row in body for key, cell in zip(header, row) if cell)
    assert filled == sorted((f"{name}{n // 4}", n) for name in "abcp" for n in range(40))


def test_an_interrupt_at_any_line_of_a_new_column_leaves_a_table(tmp_path):
    package = os.path.dirname(os.path.dirname(delimited.__file__))
    for target in itertools.count():
        path, lines = tmp_path / f"{target}.csv", itertools.count()
        table = CsvTable(str(path))
        table.write({"a": 1})

        def trace(frame, event, _, lines=lines, target=target):
            if event == "line" and next(lines) == target:
                raise KeyboardInterrupt
            name = frame.f_code.co_filename
            return trace if name.startswith(package) and "locks" not in name else None

        before = sys.gettrace()
        sys.settrace(trace)
        try:
            table.write({"a": 2, "b": 2})
            break
        except KeyboardInterrupt:
            pass
        finally:
            sys.settrace(before)
        table.write({"a": 3, "b": 3})
        assert [row for row in rows(path) if row != ["2", "2"]] == [
            ["a", "b"],
            ["1", ""],
            ["3", "3"],
        ]
        table.close()
    assert target > 40


@pytest.mark.parametrize("in_place", [True, pytest.param(False, marks=needs("posix"))])
@pytest.mark.parametrize(
    "content, expected",
    [
        ("", "a,b\n5,6\n"),
        ("\n", "a,b\n5,6\n"),
        ("a,b", "a,b\n5,6\n"),
        ("b,a\n2,1", "b,a\n2,1\n6,5\n"),
        (
            "\ufeffb,note\r\n2,a longer file than before\r\n",
            "b,note,a\n2,a longer file than before,\n6,,5\n",
        ),
    ],
)
def test_a_table_that_someone_empties_or_replaces(tmp_path, in_place, content, expected):
    path = tmp_path / "t.csv"
    table = CsvTable(str(path))
    table.write({"a": 1, "b": 2})
    table.write({"a": 3, "b": 4})
    saved = path if in_place else tmp_path / "saved"
    saved.write_bytes(content.encode())
    os.replace(saved, path) if saved != path else None
    table.write({"a": 5, "b": 6})
    assert path.read_bytes().decode() == expected


@needs("posix")
def test_a_table_that_a_spreadsheet_has_saved_over_is_set_aside(tmp_path):
    table = CsvTable(str(tmp_path / "t.csv"))
    table.write({"a": 1.5, "b": 2})
    (tmp_path / "t.csv").write_bytes(b"a;b\r\n1,5;2\r\n")
    with one_warning("another form", "t.1.csv"):
        table.write({"a": 3, "b": 4})
    assert rows(tmp_path / "t.csv") == [["a", "b"], ["3", "4"]]
    assert (tmp_path / "t.1.csv").read_bytes() == b"a;b\r\n1,5;2\r\n"


def test_a_new_key_on_every_row_stops_the_rewriting_and_loses_nothing(tmp_path, monkeypatch):
    monkeypatch.setattr("tfcompat_summary.tables.write.csv_table._MAX_REWRITES", 3)
    table = CsvTable(str(tmp_path / "t.csv"))
    with one_warning("t.csv", "'loss3'", "other keys"):
        for step in range(100):
            table.write({f"loss{step}": step})
    for _ in range(10):
        table.write({"loss0": 0})
    table.write({"late": 1})
    header, *body = rows(tmp_path / "t.csv")
    assert header == ["loss0", "loss1", "loss2", "other keys", "late"]
    assert [json.loads(row[3]) for row in body[3:100]] == [{f"loss{n}": n} for n in range(3, 100)]
