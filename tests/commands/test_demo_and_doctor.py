import os
import re
import shlex

import cell
import judge
from helpers import command, needs

from tfcompat_summary import SummaryWriter, last_step


@needs("sampled-tensorflow")
def test_demo(tmp_path):
    process = command("demo", "my run", cwd=tmp_path)
    assert f"with the {cell.DEFAULT_TF_BACKEND or 'python'} back end" in process.stdout
    quote = '"' if os.name == "nt" else "'"
    assert f"tensorboard --logdir {quote}{tmp_path / 'my run'}{quote}" in process.stdout
    assert ("fails to import" in process.stderr) == ("broken" in cell.FEATURES)
    assert len(judge.scalars(tmp_path / "my run")["train/loss"]) == 100


@needs("sampled-tensorflow")
def test_doctor(tmp_path):
    lines = command("doctor", cwd=tmp_path).stdout.splitlines()
    report = dict(re.split(r"  +", line.strip(), maxsplit=1) for line in lines if line[:1] == " ")
    for name in ("tf1", "tf2-events", "tf2-summary", "python"):
        assert report[name].startswith("works" if name in cell.BACKENDS else "cannot work: Tensor")
    assert report["without TensorFlow imported"] == "python"
    assert report["with TensorFlow imported"] == (cell.DEFAULT_TF_BACKEND or "python")
    expected = "2.8" if "broken" in cell.FEATURES else "not installed"
    assert report["TensorFlow"].startswith(
        "%d.%d" % cell.TF_VERSION if cell.TF_VERSION else expected
    )
    assert report["numpy"][0].isdigit() == ("stdlib" not in cell.FEATURES)


@needs("no-tensorflow")
def test_doctor_survives_a_tensorflow_that_crashes(tmp_path):
    (tmp_path / "tensorflow.py").write_text("import os\nos.abort()")
    report = command("doctor", cwd=tmp_path).stdout
    assert re.search(r"tf1 +cannot work: .* crashed", report) and re.search("python +works", report)


@needs("each-python")
def test_an_error_is_one_line(tmp_path):
    (tmp_path / "file").write_text("")
    process = command("demo", "file", "--backend", "python", cwd=tmp_path, status=2)
    assert re.fullmatch(r"tfcompat-summary: error: .*file'\n", process.stderr)


@needs("no-tensorflow")
def test_a_second_demo_is_as_healthy_as_the_first(cli, run):
    assert cli("demo", run) == cli("demo", run)
    cli("doctor", run)


@needs("no-tensorflow")
def test_the_demo_never_purges_a_run_of_the_users(cli, run):
    with SummaryWriter(run) as writer:
        writer.add_scalar("mine", 1, 5)
    cli("demo", run)
    assert last_step(run, "mine") == 5


@needs("tensorboard", "no-tensorflow", "posix")
def test_the_tensorboard_line_works_in_an_environment_that_is_not_activated(cli, run, monkeypatch):
    monkeypatch.setenv("PATH", str(run))
    program, *arguments = shlex.split(cli("demo", run).out.splitlines()[-1])
    assert os.access(program, os.X_OK) and arguments == ["--logdir", str(run)]
