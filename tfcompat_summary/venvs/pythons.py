"""Finds a Python of a given version, or fetches one from conda-forge.

python-discovery and virtualenv do not serve here. Both miss the versions that pyenv has installed
but not activated, and python-discovery does not run on Python 3.6.
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Iterator

from ..system import cache
from ..system.cache import ReportLine
from . import installers

_CONDA_CLIENTS = ("micromamba", "mamba", "conda")
_FINISHED = "finished"


def provide(version: str, report: ReportLine) -> Path:
    """Return the path of a Python such as "3.7": from PATH or pyenv, or else from conda-forge."""
    for path in _candidates(version):
        if _runs(path):  # pyenv puts a shim on PATH even for a version that it refuses to run.
            return path
    prefix = cache.folder() / "pythons" / version
    with cache.locked(f"python{version}", report):
        if not (prefix / _FINISHED).exists():
            _install(version, prefix, report)
    return prefix / "bin" / f"python{version}"


def _candidates(version: str) -> Iterator[Path]:
    name = f"python{version}"
    yield from (Path(folder, name) for folder in os.get_exec_path())
    pyenv = Path(os.path.expanduser(os.environ.get("PYENV_ROOT", "~/.pyenv")))
    yield from pyenv.glob(f"versions/{version}.*/bin/{name}")
    if version == "{}.{}".format(*sys.version_info):
        yield Path(sys.executable)


def _runs(python: Path) -> bool:
    if not os.access(python, os.X_OK):
        return False
    silent = subprocess.DEVNULL
    return subprocess.call([str(python), "-V"], stdout=silent, stderr=silent) == 0


def _install(version: str, prefix: Path, report: ReportLine) -> None:
    # An activated client is often a shell function, and leaves its path in these variables.
    names = [*_CONDA_CLIENTS, *filter(None, map(os.environ.get, ("MAMBA_EXE", "CONDA_EXE")))]
    client = next(filter(None, map(shutil.which, names)), None)
    if client is None:
        raise FileNotFoundError(
            f"Python {version} is missing; put python{version} on PATH, install it with pyenv, "
            f"or install one of {', '.join(_CONDA_CLIENTS)}, with which it is fetched for you"
        )
    report(f"fetching Python {version} from conda-forge")
    shutil.rmtree(prefix, ignore_errors=True)  # A killed attempt may have left a part.
    options = ["--yes", "--quiet", "--override-channels", "--channel", "conda-forge"]
    try:
        installers.call([client, "create", *options, "-p", prefix, f"python={version}"], report)
        (prefix / _FINISHED).touch()
    except BaseException:
        shutil.rmtree(prefix, ignore_errors=True)
        raise
