import collections
import importlib
import sys
import textwrap

import pytest

from tfcompat_summary.cli import main
from tfcompat_summary.legacy.detect.era import decide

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


@pytest.fixture
def project(tmp_path, monkeypatch):
    """Writes files, of which `train.py` is the program, and gives the option for it."""
    site = tmp_path / "site-packages"
    site.mkdir()
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(str(site))

    def project(files, version="2.22.0", words=("train.py",), **options):
        (site / f"tensorflow-{version}.dist-info").mkdir(exist_ok=True)
        for name, code in ({"train.py": files} if isinstance(files, str) else files).items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(textwrap.dedent(code))
        return decide([sys.executable, *words], **options)

    return project


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Writes `train.py`, or files by their names. What is in `site-packages/` is installed."""
    (tmp_path / "site-packages").mkdir(exist_ok=True)
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(str(tmp_path / "site-packages"))
    sys.path[:] = filter(None, sys.path)  # On Python 3.6, `-m pytest` adds the working folder.

    def write(files):
        for name, code in ({"train.py": files} if isinstance(files, str) else files).items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(textwrap.dedent(code).encode())
        importlib.invalidate_caches()

    return write
