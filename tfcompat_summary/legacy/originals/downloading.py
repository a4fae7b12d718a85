"""Downloads one wheel with pip, from wherever the user's settings point."""

import importlib.util
import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import List

from .wheels import Wheel

# These settings guard an environment. Nothing is installed, and we check the hash ourselves.
_OVERRIDES = {
    "PIP_CONSTRAINT": os.devnull,
    "PIP_REQUIRE_HASHES": "0",
    "PIP_REQUIRE_VIRTUALENV": "0",
}
_OPTIONS = ("--no-deps", "--only-binary=:all:", "--disable-pip-version-check")
_GIVING_UP_SOON = ("--retries=0", "--timeout=10")
# With `-m pip`, a program's own `random.py` in the working folder would hide Python's.
_START_PIP = (
    "import sys; sys.path = [*filter(None, sys.path), *{!r}]; "
    "import runpy; runpy.run_module('pip', run_name='__main__')"
)


def download(wheel: Wheel, folder: Path, is_patient: bool) -> Path:
    """Return the file, which is put into a new `folder`."""
    command = [*_pip(), "download", *_OPTIONS, f"--dest={folder}", wheel.requirement]
    if wheel.platform:
        platform, python = wheel.platform
        command += [f"--platform={platform}", f"--python-version={python}"]
    if not is_patient:
        command += _GIVING_UP_SOON
    process = subprocess.run(
        command,
        env={**os.environ, **_OVERRIDES},
        stdin=subprocess.DEVNULL,  # Standard input is left for the user's program.
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        errors="replace",
    )
    file = next(folder.glob("*.whl"), None)
    if process.returncode or file is None:
        raise OSError(_cause(wheel, process.stderr))
    return file


def _pip() -> List[str]:
    """This environment's pip. One that uv has made has none, but its Python brings a copy."""
    spare = importlib.util.find_spec("ensurepip")
    wheels = Path(spare.origin).parent.glob("_bundled/pip-*.whl") if spare and spare.origin else ()
    copies = list(map(str, wheels))
    if copies or importlib.util.find_spec("pip"):
        return [sys.executable, "-c", _START_PIP.format(copies)]
    on_path = shutil.which("pip3") or shutil.which("pip")
    if on_path is None:
        raise FileNotFoundError("there is no pip, in this environment or on PATH")
    return [on_path]


def _cause(wheel: Wheel, output: str) -> str:
    if "No matching distribution" in output:  # pip says this when there is no network, too.
        return f"pip reaches no index that has {wheel.requirement}"
    lines = [line.strip() for line in output.splitlines() if line.strip()]
    errors = [line for line in lines if line.startswith("ERROR") and line != "ERROR: Exception:"]
    return f"pip has failed on {wheel.requirement}: {(errors or lines or ['no message'])[-1]}"
