import uuid

import judge
import pytest
from helpers import command, needs, our_warnings

from tfcompat_summary import SummaryWriter
from tfcompat_summary.reader.runs import run_in

pytestmark = needs("no-tensorflow")

EXPECTED = {"t": [(1, 1000), (2, 2000)], "loss é": [(1, 0.5), (2, -1.25)], "acc": [(2, 0.75)]}
CLEAN = "t,loss é,acc\n1000,0.5,\n2000,-1.25,0.75\n"
SEMICOLONS = CLEAN.replace(",", ";").replace(".", ",")
TABLES = {
    "clean": CLEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "semicolons": SEMICOLONS,
    "thousands": SEMICOLONS.replace("000", ".000"),
    "quoted decimal commas": 't,loss é,acc\n1000,"0,5",\n2000,"-1,25","0,75"\n',
    "bom and crlf": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "sep line": "sep=;\n" + SEMICOLONS,
    "title": "Results, 2026\n\n" + SEMICOLONS,
    "titles with commas": "[PPO], CartPole\nseed 0, lr high\n" + SEMICOLONS,
    "header as a comment": "# " + CLEAN,
    "padded title": "Results,,\n,,\n" + CLEAN,
    "empty rows": CLEAN.replace("\n", "\n\n,,\n"),
    "empty columns": CLEAN.replace("\n", ",,\n"),
    "spaces and gaps": "t, loss é, acc\n1000, 0.5, N/A\n2000, \u22121.25, 75%",
    "joined": "t,loss é,acc\n1000,0.5,\nt,loss é,acc\n2000,-1.25,0.75\n",
    "json": '{"t": 1000, "loss é": 0.5, "acc": null}\n\n'
    '{"t": 2000, "loss é": -1.25, "acc": 0.75}\n',
    "json array": '[{"t": 1000, "loss é": 0.5},\n {"t": 2000,\n "loss é": -1.25, "acc": 0.75}]',
    "spaces around quotes": 't, "loss é" ,acc\n1000, "0,5",\n2000, "-1,25" , "0,75"\n',
    "carriage returns": CLEAN.replace("\n", "\r"),
    "accounting": CLEAN.replace("-1.25", "(1.25)").replace("1000", "\uff11000"),
}


@pytest.mark.parametrize(
    "name, encoding",
    [(name, "utf-8") for name in TABLES] + [("tabs", "utf-16"), ("tabs", "utf-16-le")],
)
def test_tables_as_people_save_them(cli, tmp_path, run, name, encoding):
    data = TABLES[name].encode(encoding)
    (tmp_path / "progress.csv").write_bytes(data)
    assert cli("convert", "progress.csv", run).err == ""
    assert judge.scalars(run) == EXPECTED
    assert (tmp_path / "progress.csv").read_bytes() == data


@pytest.mark.parametrize(
    "table, options, message",
    [
        ("a,b\n1,2\n3,4,5\n", [], "line 3: 3 fields, but the header has 2"),
        ("a,b\n1,2\na,b,c\n3,4,5\n", [], "line 3: 3 fields, but the header has 2"),
        ("a,b\n1,2\nresumed, from, here\n3,4\n", [], "line 3: 3 fields"),
        ("a b\n1 0.5\n", [], "spaces between its columns"),
        ('a,b\n1,"2\n3,4\n', [], "line 2: a quote"),
        ('a,b\n1,"2\n3,"x"\n', [], "line 2: a quote"),
        ('a,b\n1,"x\ny"\n3,4,5\n', [], "line 4: 3 fields"),
        (CLEAN, ["--encoding", "klingon"], "'klingon' is not a text encoding"),
        (CLEAN, ["--encoding", "hex"], "'hex' is not a text encoding"),
        (CLEAN, ["--encoding", "ascii"], "t.csv, line 1: this is not ascii text"),
        ("a,a\n1,2\n", [], "2 columns are named 'a'"),
        ("a;b\n1,234;2\n", [], "--decimal"),
        ("a,b\n1,2\nTotal,2\n", [], "line 3: 'Total'"),
        ("a,b\n1,2\n#DIV/0!,2\n", [], "line 3: '#DIV/0!'"),
        ("a,b\n", [], "no rows"),
        ("PK\x03\x04", [], "workbook"),
        ('{"a": 1}\n{"a" 2}\n', [], "line 2: not a JSON object"),
        (CLEAN, ["--step-key", "x"], "no column 'x'; it has t, loss é, acc"),
        (CLEAN, ["--step-key", "acc"], "line 2: the step column 'acc' is empty"),
        (CLEAN, ["--rename", "acc=t"], "would both be named 't'"),
    ],
)
def test_faults_are_named_and_leave_no_run(cli, tmp_path, run, table, options, message):
    (tmp_path / "t.csv").write_text(table, encoding="utf-8")
    assert message in cli("convert", "t.csv", run, *options, status=2).err
    assert not run.exists()


@pytest.mark.parametrize("encoding, note", [("cp1252", "café"), ("cp1251", "да"), ("gbk", "好的")])
def test_another_encoding_must_be_named(cli, tmp_path, run, encoding, note):
    (tmp_path / "t.csv").write_bytes(f"x,note\r\n1,ok\r\n2,{note}\r\n".encode(encoding))
    error = cli("convert", "t.csv", run, status=2).err
    assert "t.csv, line 3: this is not utf-8" in error and "convert --encoding" in error
    cli("convert", "t.csv", run, "--encoding", encoding)
    assert judge.texts(run) == {"note": [(1, "ok"), (2, note)]}
    assert "is for tables" in cli("convert", run, "copy", "--encoding", encoding, status=2).err


@pytest.mark.parametrize("table", ["note,x\nok,1\né", '{"x": 1}\n\n{"é'])
def test_a_row_cut_inside_a_character_is_unfinished(cli, tmp_path, run, table):
    (tmp_path / "table").write_bytes(table.encode()[:-1])
    assert "line 3: the last row is unfinished" in cli("convert", "table", run).err
    assert judge.scalars(run) == {"x": [(1, 1)]}


def test_a_renamed_event_file_is_no_table(cli, tmp_path, run):
    with SummaryWriter(tmp_path / "log") as writer:
        writer.add_scalar("x", 1)
    next((tmp_path / "log").iterdir()).rename(tmp_path / "events")
    assert "tfevents in its name" in cli("convert", "events", run, status=2).err


def test_step_key_drop_and_rename(cli, tmp_path, run):
    (tmp_path / "progress.txt").write_text(TABLES["tabs"], encoding="utf-8")
    options = ["--step-key", "t", "--drop", "t", "--drop", "lo*", "--rename", "acc=eval/acc"]
    assert "'typo'" in cli("convert", ".", run, *options, "--drop", "typo").err
    assert judge.scalars(run) == {"eval/acc": [(2000, 0.75)]}
    assert "already holds a run" in cli("convert", "progress.txt", run, status=2).err


def test_a_monitor_file_brings_its_times(cli, tmp_path, run):
    (tmp_path / "0.monitor.csv").write_text(
        '# {"t_start": 1000.5, "env_id": "X"} \nr,l,t\n9,4,2.0\n'
    )
    cli("convert", ".", run)
    assert judge.points(run, "r")[0][1:3] == (1, 1002.5)


def test_text_among_numbers_is_kept_beside_them(cli, tmp_path, run):
    (tmp_path / "t.csv").write_text("x,note\nwarming up,'=a\n2,b\n")
    assert "line 2" in cli("convert", "t.csv", run).err
    assert judge.scalars(run) == {"x": [(2, 2)]}
    assert judge.texts(run) == {"x/text": [(1, "warming up")], "note": [(1, "=a"), (2, "b")]}


def test_a_damaged_run_is_repaired(cli, tmp_path, run):
    source = tmp_path / "log" / "tb"
    with SummaryWriter(source) as writer:
        for step in range(5):
            writer.log({"x": step, "y": 0, "note": "hi"}, step)
    with SummaryWriter(source, purge_step=4) as writer:
        writer.add_scalar("x", 9, 4)
    with open(judge.files(source)[0], "r+b") as file:
        file.seek(41)
        file.write(b"\xff")
    before = [path.read_bytes() for path in sorted(source.iterdir())]
    assert "corrupt at byte 40" in cli("convert", "log", run, "--drop=y", "--rename=x=z").err
    assert judge.scalars(run) == {"z": [(1, 1), (2, 2), (3, 3), (4, 9)]}
    assert judge.texts(run) == {"note": [(1, "hi"), (2, "hi"), (3, "hi")]}
    assert "within the source" in cli("convert", "log", "log/fixed", status=2).err
    assert [path.read_bytes() for path in sorted(source.iterdir())] == before
    cli("doctor", run)


@pytest.mark.parametrize(
    "table, line",
    [
        ("PPO run, seed 0\nstep,loss\n1,0.5\n", 2),
        ("Experiment 7, lr 0.1, seed 3\nstep,loss\n1,0.5\n", 2),
        ("Results, PPO\nstep,loss,acc\n1,0.5,\n", None),
        ("Results, PPO, CartPole\nstep,loss,acc\n1,0.5,\n", 2),
        ("Results\nseed,0\nstep,loss,acc\n1,0.5,\n", 3),
    ],
)
def test_a_title_that_could_be_part_of_the_table(cli, tmp_path, run, table, line):
    (tmp_path / "t.csv").write_text(table)
    said = cli("convert", "t.csv", run).err
    assert f"line {line} is taken for the header" in said if line else said == ""
    assert judge.scalars(run) == {"step": [(1, 1)], "loss": [(1, 0.5)]}


@needs("posix")
def test_a_table_from_a_pipe(tmp_path, run):
    command("convert", "/dev/stdin", run, cwd=tmp_path, stdin=CLEAN)
    assert judge.scalars(run) == EXPECTED


@pytest.mark.parametrize("folder, steps", [("tb.1", [1]), ("tb", [])])
def test_the_table_is_preferred_to_an_earlier_or_empty_run(cli, tmp_path, run, folder, steps):
    with our_warnings(), SummaryWriter(tmp_path / "log" / folder) as writer:
        for step in steps:
            writer.add_scalar("old", 1, step)
    (tmp_path / "log" / "progress.csv").write_text(CLEAN, encoding="utf-8")
    cli("convert", "log", run)
    assert judge.scalars(run) == EXPECTED


def test_rows_that_look_like_something_else_are_kept(cli, tmp_path, run):
    (tmp_path / "t.csv").write_text("name,x\n#1,2\n# a remark\nb,3\nc,diverged\n")
    cli("convert", "t.csv", run)
    assert judge.scalars(run) == {"x": [(1, 2), (2, 3)]}
    (tmp_path / "t.json").write_text('{"t_start": 1}\n{"t_start": 2}\n')
    cli("convert", "t.json", "other")
    assert judge.scalars("other") == {"t_start": [(1, 1), (2, 2)]}
    assert "convert" in cli("doctor", "t.csv", status=1).out


@needs("fsspec")
def test_a_remote_copy_is_split_into_objects(cli, run, monkeypatch):
    monkeypatch.setattr("tfcompat_summary.commands.common.saving._OBJECT_SIZE", 2000)
    with SummaryWriter(run) as writer:
        for step in range(200):
            writer.add_scalar("x", step, step)
    url = f"memory://{uuid.uuid4().hex}"
    cli("convert", run, url)
    assert len(run_in(url).names) > 2
    cli("convert", url, "back")
    assert judge.scalars("back") == judge.scalars(run)
