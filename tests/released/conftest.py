import pathlib
import shutil

import pytest


@pytest.fixture
def stored(request, tmp_path):
    """A copy of the folder that the test's module names as `STORED`."""
    return pathlib.Path(shutil.copytree(str(request.module.STORED), str(tmp_path / "stored")))
