"""Finds a Python of a given version, or fetches one from conda-forge.

python-discovery and virtualenv do not serve here. Both miss the versions that pyenv has installed
but not activated, and python-discovery does not run on Python 3.6.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Iterator

from ..system import cache
from ..system.cache import ReportLine
from . import installers

_CONDA_CLIENTS = ("micromamba", "mamba", "conda")
_FINISHED = "finished"
# It runs in a temporary environment of uv's, so py-rattler need not be installed beside us.
_WITH_RATTLER = """
import asyncio, os, sys
from rattler import VirtualPackage, install, solve

async def main(spec, prefix):
    records = await solve(["conda-forge"], [spec], virtual_packages=VirtualPackage.detect())
    await install(records, prefix, show_progress=False)

asyncio.run(main(*sys.argv[1:]))
os._exit(0)  # Its threads may outlive the interpreter, and crash it.
"""


def provide(version: str, report: ReportLine) -> Path:
    """Return the path of a Python such as "3.7": from PATH or pyenv, or else from conda-forge."""
    for path in _candidates(version):
        if _runs(path):  # pyenv puts a shim on PATH even for a version that it refuses to run.
            return path
    prefix = cache.folder() / "pythons" / version
    with cache.locked(f"python{version}", report):
        if not (prefix / _FINISHED).exists():
            _install(version, prefix, report)
    return prefix / ("python.exe" if os.name == "nt" else f"bin/python{version}")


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
    report(f"fetching Python {version} from conda-forge")
    shutil.rmtree(prefix, ignore_errors=True)  # A killed attempt may have left a part.
    try:
        _create(f"python={version}", prefix, report)
        (prefix / _FINISHED).touch()
    except BaseException as error:
        shutil.rmtree(prefix, ignore_errors=True)
        if not isinstance(error, installers.InstallError):
            raise
        raise OSError(
            f"Python {version} is missing, and fetching it has failed: {error}; "
            f"put python{version} on PATH, or install it with pyenv"
        ) from None


def _create(spec: str, prefix: Path, report: ReportLine) -> None:
    """Use the user's own conda if there is one, since it knows their mirrors."""
    # An activated client is often a shell function, and leaves its path in these variables.
    names = [*_CONDA_CLIENTS, *filter(None, map(os.environ.get, ("MAMBA_EXE", "CONDA_EXE")))]
    client = next(filter(None, map(shutil.which, names)), None)
    if client:
        options = ["--yes", "--quiet", "--override-channels", "--channel", "conda-forge"]
        installers.call([client, "create", *options, "-p", prefix, spec], report)
        return
    host = sys.executable if sys.version_info >= (3, 10) else ">=3.10"  # uv fetches that one.
    run = ["tool", "run", "--quiet", "--python", host, "--from", "py-rattler", "python", "-I"]
    with tempfile.TemporaryDirectory(dir=str(prefix.parent.parent)) as downloads:
        variables = {"RATTLER_CACHE_DIR": downloads, "UV_CACHE_DIR": downloads, **os.environ}
        installers.uv([*run, "-c", _WITH_RATTLER, spec, prefix], report, variables)
