"""The pytest plugin. tests/environments has pytest find it by itself, for the example library."""

import re
import textwrap

import cell
import pytest
from helpers import needs, python

from tfcompat_summary import SummaryWriter
from tfcompat_summary.testing import SummaryLogs

pytestmark = needs("numpy")


def run_suite(code, folder, status=0):
    (folder / "test_theirs.py").write_text(textwrap.dedent(code))
    options = ["-p", "tfcompat_summary.testing.plugin", "--strict-markers", "-v", "-rs"]
    alone = {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    return python("-m", "pytest", *options, cwd=folder, env=alone, status=status).stdout


@pytest.fixture
def logs(tmp_path):
    logs = SummaryLogs(tmp_path)
    with SummaryWriter(logs) as writer:
        for step in range(100):
            writer.add_scalar("loss", step / 10, step)
        writer.add_text("note", "hi", 7)
        writer.add_scalar("odd", float("nan"), 0)
    for run, accuracy in [("train", 0.9), ("test", 1e-9)]:
        with SummaryWriter(logs.path / run) as writer:
            writer.add_scalar("accuracy", accuracy, 3)
    return logs


def test_what_was_logged(logs):
    assert (logs.tags(), logs.tags("test")) == (["accuracy", "loss", "note", "odd"], ["accuracy"])
    assert (logs.steps("note"), logs.values("note")) == ([7], ["hi"])
    logs.assert_logged("loss", steps=range(100), values=[n / 10 for n in range(100)], kind="scalar")
    logs.assert_logged("odd", values=[float("nan")])
    logs.assert_logged("accuracy", values=[0.9], run="train")
    logs.assert_not_logged("loss", run="train")


@pytest.mark.parametrize(
    "tag, expected, problem",
    [
        ("los", {}, "'los' was not logged"),
        ("loss", {"run": "test"}, "'loss' was not logged in the run 'test'"),
        ("accuracy", {}, "'accuracy' is in 2 runs; choose one with run="),
        ("loss", {"steps": range(99)}, "there are 100, not 99"),
        ("note", {"steps": [8]}, "'note' has the steps [7], not [8]"),
        ("note", {"values": ["ho"]}, "at index 0 is 'hi', not 'ho'"),
        ("note", {"kind": "image"}, "'note' is of the kind text, not image"),
        ("accuracy", {"values": [0], "run": "test"}, "has the values [1e-09], not [0]"),
        ("accuracy", {"values": [0.90001], "run": "train"}, "[0.9], not [0.90001]"),
    ],
)
def test_a_failure_lists_the_tags_and_steps(logs, tag, expected, problem):
    with pytest.raises(AssertionError) as failure:
        logs.assert_logged(tag, **expected)
    first, *rest = str(failure.value).splitlines()
    assert problem in first
    assert rest == [
        f"{logs} holds:",
        "  'loss': scalar, steps [0, 1, 2, 3, 4, ..., 95, 96, 97, 98, 99]",
        "  'note': text, steps [7]",
        "  'odd': scalar, steps [0]",
        "  'accuracy' in the run 'test': scalar, steps [3]",
        "  'accuracy' in the run 'train': scalar, steps [3]",
    ]


def test_a_tag_that_should_not_be_there(logs):
    with pytest.raises(AssertionError, match="'accuracy' was logged"):
        logs.assert_not_logged("accuracy")


def test_an_empty_folder(tmp_path):
    with pytest.raises(AssertionError, match="Nothing was logged in"):
        SummaryLogs(tmp_path).assert_logged("loss")


@needs("slow")
def test_the_fixtures_and_the_marker(tmp_path):
    suite = """
        import os, unittest
        import pytest
        from tfcompat_summary import SummaryWriter

        def test_logs(summary_logs, summary_backend):
            assert summary_logs.tags() == []
            with SummaryWriter(summary_logs) as writer:
                writer.add_scalar("loss", 0.1, 3)
            assert writer.backend == summary_backend
            summary_logs.assert_logged("loss", steps=[3], values=[0.1])

        @pytest.mark.parametrize("summary_backend", ["python", "tf1", "tf3"], indirect=True)
        def test_chosen(summary_logs, summary_backend):
            assert SummaryWriter(summary_logs).backend == summary_backend

        @pytest.mark.parametrize("number, summary_backend", [(1, "python")])
        def test_direct(number, summary_backend):
            assert os.environ["TFCOMPAT_SUMMARY_BACKEND"] == summary_backend == "python"

        def test_too_late(request):
            request.getfixturevalue("summary_backend")

        @pytest.mark.usefixtures("summary_backend")
        class Case(unittest.TestCase):
            @pytest.fixture(autouse=True)
            def logs(self, summary_logs):
                self.logs = summary_logs

            def test_method(self):
                self.assertEqual(self.logs.tags(), [])
                with SummaryWriter(self.logs) as writer:
                    writer.add_scalar("loss", 0.1, 3)
                self.assertTrue(self.id().endswith("[%s]" % writer.backend))

        class Derived(Case):
            pass

        @pytest.mark.tf_version(">=2.4")
        def test_new():
            pass

        @pytest.mark.tf_version("<2")
        def test_old():
            assert False

        @pytest.mark.tf_version("newest")
        def test_mistyped():
            pass
    """
    output = run_suite(suite, tmp_path, status=1)
    assert dict(re.findall(r"::test_(\S+) ([A-Z]+)", output)) == {
        **{f"logs[{backend}]": "PASSED" for backend in cell.BACKENDS},
        **{f"method[{backend}]": "PASSED" for backend in cell.BACKENDS},
        "chosen[python]": "PASSED",
        "chosen[tf1]": "PASSED" if cell.TF_VERSION else "SKIPPED",
        "chosen[tf3]": "ERROR",
        "direct[1-python]": "PASSED",
        "too_late": "FAILED",
        "new": "PASSED" if cell.TF_VERSION else "SKIPPED",
        "old": "SKIPPED",
        "mistyped": "ERROR",
    }
    assert "needs TensorFlow <2, and here is " in output and "'newest' is neither" in output
    assert "unknown backend 'tf3'" in output and "name it as an argument" in output
    assert len(re.findall(r"::test_method\S+ PASSED", output)) == 2 * len(cell.BACKENDS)


@needs("sampled-tensorflow")
def test_a_suite_that_does_not_use_it_imports_next_to_nothing(tmp_path):
    suite = """
        import sys

        def test_modules():
            assert "tfcompat_summary.testing.plugin" in sys.modules
            assert not {"numpy", "tensorflow", "tfcompat_summary.writer"} & set(sys.modules)
    """
    assert "1 passed" in run_suite(suite, tmp_path)
