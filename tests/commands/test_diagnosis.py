import math
import os
import re
import shlex
import struct

import cell
import judge
import pytest
from helpers import needs, our_warnings

from tfcompat_summary import SummaryWriter
from tfcompat_summary.wire import dtypes, event, proto
from tfcompat_summary.wire.fields import Event, Summary, TensorProto, Value
from tfcompat_summary.wire.records import frame

pytestmark = needs("no-tensorflow")


def write(folder, steps=(1, 2), **options):
    with our_warnings(), SummaryWriter(folder, **options) as writer:
        for step in steps:
            writer.add_scalar("x", 0, step)


def typed(path):
    return f'"{path}"' if os.name == "nt" else path


def follow_cure(cli, path):
    """Run the command that `doctor` prints for `path`, and return the folder that it makes."""
    report = cli("doctor", path, status=1).out
    command = re.search(r"Cure: .*?tfcompat-summary\S* (convert .*)", report).group(1)
    cli(*(word.strip('"') for word in shlex.split(command, posix=os.name == "posix")))
    cli("doctor", "NEW_FOLDER")
    return "NEW_FOLDER"


def append(folder, data):
    with open(judge.files(folder)[0], "ab") as file:
        file.write(data)


def test_a_healthy_run_and_a_clean_restart(cli, run):
    write(run / "tb")
    write(run / "tb", [1], purge_step=1)
    assert cli("doctor", run).out == f"ok    {run / 'tb'}: 1 values of 1 tag(s)\n"


def test_the_format_was_off(cli, run):
    run.mkdir()
    for name in ("0.0.monitor.csv", "progress.1.csv", "progress.csv"):
        (run / name).write_text("a\n1\n")
    report = cli("doctor", run, status=1).out
    assert "OPENAI_LOG_FORMAT" in report and f"convert {typed(run / 'progress.csv')}" in report


def test_the_format_was_off_in_the_latest_run(cli, run):
    write(run / "tb.1")
    cli("doctor", run)
    (run / "progress.csv").write_text("a\n1\n")
    for path in (run, run / "tb"):
        report = cli("doctor", path, status=1).out
        assert "format off" in report and f"convert {typed(run / 'progress.csv')}" in report


@pytest.mark.parametrize(
    "files, is_the_logger",
    [
        ({"log.txt": "Logging to /tmp/a\n"}, True),
        ({"progress.json": '{"a": 1}\n'}, True),
        ({"0.monitor.csv": "r\n1\n", "log.txt": "Logging to /tmp/a\n"}, True),
        ({"log.txt": "epoch 1\n"}, False),
        ({"metrics.csv": "step,a\n1,1\n", "log.txt": "epoch 1\n"}, False),
        ({"progress.txt": "Epoch\ta\n0\t1\n"}, False),
        ({"progress.csv": "training_iteration,timestamp,time_total_s\n1,2,3\n"}, False),
        ({"progress.csv": "a\n1\n", "variant.json": "{}"}, False),
        ({"progress.csv": "time/fps\n1\n", "log.txt": "Logging to a\n| time/  |  |\n"}, False),
    ],
)
def test_the_logger_is_blamed_only_for_its_own_files(cli, run, files, is_the_logger):
    (run / "a").mkdir(parents=True)
    for name, text in files.items():
        (run / "a" / name).write_text(text)
    assert ("OPENAI_LOG_FORMAT" in cli("doctor", run, status=1).out) == is_the_logger


@pytest.mark.parametrize(
    "name, tab, is_found_below",
    [
        ("projector_config.pbtxt", "Projector", False),
        ("checkpoint", "Projector", False),
        ("tfdbg_events.1.host.metadata", "Debugger V2", False),
        ("plugins/profile/2026_01_01/host.xplane.pb", "Profile", True),
    ],
)
def test_tabs_that_need_no_event_file(cli, run, name, tab, is_found_below):
    (run / "a" / name).parent.mkdir(parents=True)
    (run / "a" / name).touch()
    assert f"the {tab} tab" in cli("doctor", run / "a").out
    report = cli("doctor", run, status=0 if is_found_below else 1).out
    assert (f"--logdir {typed(run / 'a')}" in report) != is_found_below


def test_the_runs_are_in_another_folder(cli, run, tmp_path):
    assert "does not exist" in cli("doctor", run, status=1).out
    write(tmp_path / "runs" / "a")
    assert f"--logdir {typed(tmp_path / 'runs' / 'a')}" in cli("doctor", run, status=1).out
    cli("doctor", tmp_path / "runs" / "a")


def test_header_only(cli, run):
    write(run, [])
    assert "only a header" in cli("doctor", run, status=1).out


def test_the_cure_for_a_run_that_was_never_flushed(cli, run):
    with SummaryWriter(run, buffered=True) as writer:
        writer.add_scalar("x", 0)
        assert "flush()" in cli("doctor", run, status=1).out
        writer.flush()
        cli("doctor", run)


def test_a_run_of_grouped_scalars_is_not_empty(cli, run):
    with SummaryWriter(run) as writer:
        writer.add_scalars("g", {"a": 1})
    cli("doctor", run)


def test_steps_that_double_back(cli, run):
    write(run, range(10))
    write(run, range(7, 12))
    assert "purge_step=7" in cli("doctor", run, status=1).out
    assert [point.step for point in judge.points(follow_cure(cli, run))] == list(range(12))
    write(run, range(7, 12), purge_step=7)
    cli("doctor", run)


@pytest.mark.parametrize(
    "names", [["progress.csv"], ["v 0/metrics.csv"], ["0.monitor.csv", "1.monitor.csv"]]
)
def test_the_cure_for_a_table(cli, run, names):
    for name in names:
        (run / name).parent.mkdir(parents=True, exist_ok=True)
        (run / name).write_text("r\n5\n")
    assert ("OPENAI" in cli("doctor", run, status=1).out) == (names == ["progress.csv"])
    assert judge.scalars(follow_cure(cli, run))["r"][-1] == (len(names), 5)


def test_the_cures_for_the_logger(cli, fresh_logger, run, monkeypatch):
    for _ in range(2):
        fresh_logger.configure(run)
        fresh_logger.logkv("x", 1)
        fresh_logger.dumpkvs()
        if "OPENAI_LOG_FORMAT" not in os.environ:
            setting = re.search(r"set (\w+)=([\w,]+)", cli("doctor", run, status=1).out)
            monkeypatch.setenv(*setting.groups())
    cli("doctor", run)


def test_a_git_lfs_pointer(cli, run):
    run.mkdir()
    (run / "events.out.tfevents.1").write_text("version https://git-lfs.github.com/spec/v1\n")
    assert "Cure: git lfs pull" in cli("doctor", run, status=1).out
    assert "Run `git lfs pull`" in cli("convert", run, "copy", status=2).err


def test_no_alarm_for_the_profilers_file(cli, run, tmp_path):
    with SummaryWriter(run / "train") as writer:
        write(tmp_path / "empty", [])
        header = next((tmp_path / "empty").iterdir()).read_bytes()
        for folder in (run, run / "train"):
            (folder / "events.out.tfevents.9999999999.host.profile-empty").write_bytes(header)
        writer.add_scalar("x", 0)
    cli("doctor", run)


def test_no_alarm_for_files_whose_names_are_out_of_order(cli, run, tmp_path):
    run.mkdir()
    for name in ("b", "a"):
        with SummaryWriter(tmp_path / name) as writer:
            writer.add_scalar(name, 0)
        next((tmp_path / name).iterdir()).rename(run / f"events.out.tfevents.1.{name}")
    cli("doctor", run)


@pytest.mark.parametrize("name", ["tb_lr0.001", "tb_lr0.1"])
def test_a_name_that_ends_in_a_number_is_not_set_aside(cli, run, name):
    write(run / name)
    (run / "progress.csv").write_text("a\n1\n")
    cli("doctor", run)


def test_files_written_at_the_same_time(cli, run, tmp_path):
    with SummaryWriter(run) as first:
        write(tmp_path / "other", [5])
        (later,) = (tmp_path / "other").iterdir()
        later.rename(run / later.name)
        if "stdlib" not in cell.FEATURES:  # It takes psutil to see that the first is still open.
            assert "Python loader" in cli("doctor", run, status=1).out
        first.add_scalar("y", 0)
    assert "Python loader" in cli("doctor", run, status=1).out


def summary(tag, content):
    return proto.nested(
        Event.SUMMARY, proto.nested(Summary.VALUE, proto.nested(Value.TAG, tag) + content)
    )


ONE = proto.float32(Value.SIMPLE_VALUE, 1)
DOUBLE = proto.nested(
    Value.TENSOR,
    proto.integer(TensorProto.DTYPE, dtypes.DOUBLE)
    + proto.nested(TensorProto.TENSOR_CONTENT, struct.pack("<d", 1)),
)


@pytest.mark.parametrize(
    "data, cause",
    [
        (frame(b"x" * 50)[:30], "cut off"),
        (b"?" * 30, "corrupt"),
        (frame(event.encode(math.nan, 3, summary(b"x", ONE))), "wall time"),
        (frame(event.encode(1, 3, summary(b"\xff", ONE))), "invalid UTF-8"),
        (frame(event.encode(1, 3, summary(b"x", DOUBLE))), "not float32"),
    ],
)
def test_faults_that_convert_cures(cli, run, data, cause):
    write(run)
    append(run, data)
    report = cli("doctor", run, status=1).out
    assert cause in report and "convert" in report
    assert len(judge.points(follow_cure(cli, run))) == (2 if cause in ("cut off", "corrupt") else 3)


def test_convert_says_when_a_double_does_not_fit(cli, run):
    write(run)
    huge = DOUBLE[:-8] + struct.pack("<d", 1e300)
    append(run, frame(event.encode(1, 3, summary(b"x", huge))))
    assert "beyond the range of float32" in cli("convert", run, "cured").err
    assert judge.scalars("cured")["x"][-1] == (3, math.inf)
