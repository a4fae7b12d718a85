"""The cache folder stays where releases have put it, and its lock keeps processes apart."""

import os
import subprocess
import sys
import threading

import pytest
from helpers import needs

from tfcompat_summary.system import cache

HOLDER = """
import sys
from tfcompat_summary.system import cache
with cache.locked("entry", print):
    print("held", flush=True)
    sys.stdin.read()
"""


@pytest.mark.parametrize(
    "ours, xdg, expected",
    [
        ("", "", "home/.cache/tfcompat-summary"),
        ("", "~/xdg", "home/xdg/tfcompat-summary"),
        ("~/mine", "~/xdg", "home/mine"),
        ("relative", "", "relative"),
    ],
)
def test_the_folder(tmp_path, monkeypatch, ours, xdg, expected):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("USERPROFILE" if os.name == "nt" else "HOME", str(tmp_path / "home"))
    monkeypatch.setenv("TFCOMPAT_SUMMARY_CACHE", ours)
    monkeypatch.setenv("XDG_CACHE_HOME", xdg)
    assert cache.folder() == tmp_path / expected


@needs("environments")
def test_an_entry_is_locked_until_its_holder_dies(tmp_path, monkeypatch):
    monkeypatch.setenv("TFCOMPAT_SUMMARY_CACHE", str(tmp_path / "new"))
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    events = []
    with subprocess.Popen([sys.executable, "-c", HOLDER], **pipes) as holder:
        assert holder.stdout.readline().strip() == b"held"
        with cache.locked("another", events.append):
            assert events == []

        def kill_holder():
            events.append("killed")
            holder.kill()

        def report(line):
            events.append(line)
            threading.Timer(0.1, kill_holder).start()

        with cache.locked("entry", report):
            assert events == ["waiting for another process that works on entry", "killed"]


@needs("environments")
def test_an_error_releases_the_lock(tmp_path, monkeypatch):
    monkeypatch.setenv("TFCOMPAT_SUMMARY_CACHE", str(tmp_path))
    with pytest.raises(KeyError), cache.locked("entry", pytest.fail):
        raise KeyError
    with cache.locked("entry", pytest.fail):  # Having to wait would fail the test.
        pass
