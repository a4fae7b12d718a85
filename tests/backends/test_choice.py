import cell
import judge
import pytest
from helpers import needs, script, warning_lines

from tfcompat_summary import BackendError, SummaryWriter
from tfcompat_summary.environment import quirks


def backend_of(folder, **options):
    with SummaryWriter(folder, **options) as writer:
        writer.add_scalar("x", 1, 1)
    assert judge.scalars(folder)["x"][-1] == (1, 1)
    return writer.backend


def test_auto_imports_nothing_heavy(tmp_path):
    code = """
        import sys
        before = set(sys.modules)
        from tfcompat_summary import SummaryWriter, logger
        writer = SummaryWriter("run")
        writer.log({"x": 1, "note": "hi"})
        heavy = {"tensorflow", "tensorboard", "numpy", "packaging", "logging", "google.protobuf"}
        print(writer.backend, *heavy & set(sys.modules) - before)
    """
    assert script(code, cwd=tmp_path).stdout == "python\n"
    assert judge.scalars(tmp_path / "run") == {"x": [(0, 1)]}


@needs("tensorflow")
@pytest.mark.parametrize("name", ["auto", "tensorflow"])
def test_dispatch_by_version(run, name):
    import tensorflow  # noqa: F401

    assert backend_of(run, backend=name) == cell.DEFAULT_TF_BACKEND


@needs("tensorflow")
def test_a_half_imported_tensorflow_counts_as_absent(run, monkeypatch):
    import tensorflow as tf

    with monkeypatch.context() as patch:
        patch.setattr(tf.__spec__, "_initializing", True, raising=False)
        writer = SummaryWriter(run)
    writer.add_scalar("x", 1)
    assert writer.backend == "python"


@needs("tf2")
def test_a_future_version_that_moves_events_writer_again(run, monkeypatch):
    import tensorflow as tf

    monkeypatch.setattr(tf, "__version__", "3.0.0")
    monkeypatch.setattr(quirks, "EVENTS_WRITER_HOMES", ["tensorflow.python.moved_away"])
    assert backend_of(run) == "tf2-summary"
    with pytest.raises(BackendError, match=r"3\.0\.0.*EventsWriter"):
        SummaryWriter(run, backend="tf2-events")


@needs("tensorflow")
@pytest.mark.parametrize("backend", cell.BACKENDS[1:])
def test_each_back_end_uses_what_it_names(writer, backend):
    native = writer._run_writer._log._file._writer
    expected = {"tf1": "FileWriter", "tf2-events": "EventsWriter", "tf2-summary": "SummaryWriter"}
    assert type(native).__module__.startswith(("tensorflow", "_pywrap"))
    assert type(native).__name__.endswith(expected[backend])


def test_the_environment_decides_unless_the_argument_does(run, backend, monkeypatch):
    monkeypatch.setenv("TFCOMPAT_SUMMARY_BACKEND", backend)
    assert backend_of(run) == backend
    assert backend_of(run, backend="python") == "python"
    monkeypatch.setenv("TFCOMPAT_SUMMARY_BACKEND", "tf3")
    with pytest.raises(ValueError, match=r"TFCOMPAT_SUMMARY_BACKEND 'tf3'.*tf2-events"):
        SummaryWriter(run)


@needs("broken")
def test_a_broken_tensorflow(tmp_path):
    code = """
        from tfcompat_summary import BackendError, SummaryWriter
        try:
            import tensorflow
        except TypeError:
            pass
        for folder in "ab":
            writer = SummaryWriter(folder)
            writer.add_scalar("x", 1)
            print(writer.backend)
        try:
            SummaryWriter("c", backend="tensorflow")
        except BackendError as error:
            print(error)
    """
    process = script(code, cwd=tmp_path)
    assert process.stdout.startswith("python\npython\nTensorFlow is installed but fails to import")
    (warning,) = warning_lines(process)
    assert "fails to import (TypeError" in warning
    assert judge.scalars(tmp_path / "b") == {"x": [(0, 1)]}
