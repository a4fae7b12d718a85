import shutil

import pytest


@pytest.fixture(scope="session")
def downloads(tmp_path_factory):
    folder = tmp_path_factory.mktemp("downloads")
    yield folder
    shutil.rmtree(str(folder))


@pytest.fixture
def cache(tmp_path, downloads, monkeypatch):
    """An empty cache for each test. They share uv's own, and so download each file once."""
    folder = tmp_path / "my cache"
    monkeypatch.setenv("TFCOMPAT_SUMMARY_CACHE", str(folder))
    monkeypatch.setenv("UV_CACHE_DIR", str(downloads))
    monkeypatch.chdir(tmp_path)
    yield folder
    shutil.rmtree(str(folder), ignore_errors=True)
