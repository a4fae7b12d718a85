import collections

import pytest

from tfcompat_summary.cli import main

Result = collections.namedtuple("Result", "out err")


@pytest.fixture
def cli(capsys, tmp_path, monkeypatch):
    """Runs a command in this process, in `tmp_path`, and checks its exit status."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))

    def cli(*arguments, status=0):
        actual = main(list(map(str, arguments)))
        result = Result(*capsys.readouterr())
        assert actual == status, result
        return result

    return cli
