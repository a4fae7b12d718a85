import csv

import pytest
from helpers import KILLED, needs, script

from tfcompat_summary.tables import delimited
from tfcompat_summary.tables.csv_table import CsvTable
from tfcompat_summary.tables.text_files import read_text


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
        from tfcompat_summary.tables.csv_table import CsvTable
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
        from tfcompat_summary.tables.csv_table import CsvTable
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
        from tfcompat_summary.tables.csv_table import CsvTable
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
