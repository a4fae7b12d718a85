"""Run the tests, installing what they need under .tox/.

    python3 scripts/check.py                 the suite on this Python, without TensorFlow
    python3 scripts/check.py matrix          every cell of tox.ini, two at a time
    python3 scripts/check.py py37-tf1.15     the cells named
    python3 scripts/check.py benchmarks      our speed beside the peers'

Arguments after `--` go to pytest, or to benchmarks/run.py. A Python that a cell needs is
taken from PATH or pyenv, or else installed from conda-forge; failing that, the run fails.
"""

import os
import re
import shutil
import subprocess
import sys
import venv
from pathlib import Path
from typing import Iterator, List, Optional

ROOT = Path(__file__).resolve().parent.parent
WORK = ROOT / ".tox"
CONDA_CLIENTS = ("micromamba", "mamba", "conda")


def tox_command() -> List[str]:
    home = WORK / ".tox-itself"
    python = str(home / ("Scripts" if os.name == "nt" else "bin") / "python")
    if not home.exists():
        venv.create(home, with_pip=True)
    subprocess.run([python, "-m", "pip", "install", "--quiet", "tox>=4.71"], check=True)
    return [python, "-m", "tox", "-c", str(ROOT / "tox.ini")]


def candidates(version: str) -> Iterator[Path]:
    name = f"python{version}"
    yield from (Path(folder, name) for folder in os.get_exec_path())
    pyenv = Path(os.environ.get("PYENV_ROOT", Path.home() / ".pyenv"))
    yield from pyenv.glob(f"versions/{version}.*/bin/{name}")
    yield WORK / ".pythons" / version / "bin" / name


def find_python(version: str) -> Optional[Path]:
    for path in candidates(version):
        # pyenv puts a shim on PATH even for a version that it will refuse to run.
        if path.exists() and subprocess.run([path, "-V"], capture_output=True).returncode == 0:
            return path
    return None


def install_python(version: str) -> Path:
    # An activated client is often a shell function, and leaves its path in these variables.
    names = [*CONDA_CLIENTS, *filter(None, map(os.environ.get, ("MAMBA_EXE", "CONDA_EXE")))]
    client = next(filter(None, map(shutil.which, names)), None)
    if client is None:
        sys.exit(
            f"Python {version} is missing. Put python{version} on PATH, "
            f"or one of {', '.join(CONDA_CLIENTS)}, which can install it."
        )
    prefix = WORK / ".pythons" / version
    options = ["--yes", "--quiet", "--override-channels", "--channel", "conda-forge"]
    subprocess.run([client, "create", *options, "-p", prefix, f"python={version}"], check=True)
    return prefix / "bin" / f"python{version}"


def main(arguments: List[str]) -> int:
    split = arguments.index("--") if "--" in arguments else len(arguments)
    cells, for_pytest = arguments[:split] or ["py-notf"], arguments[split:]
    if any(cell.startswith("-") for cell in cells):
        sys.exit(__doc__)

    tox = tox_command()
    if cells == ["matrix"]:
        cells = subprocess.check_output([*tox, "list", "-d", "--no-desc"], text=True).split()
    elif cells == ["benchmarks"]:
        cells = ["py311-benchmarks"]
    versions = sorted({f"3.{minor}" for minor in re.findall(r"\bpy3(\d+)", " ".join(cells))})
    pythons = [str(find_python(version) or install_python(version)) for version in versions]

    mode = ["run"] if len(cells) == 1 else ["run-parallel", "-p", "2", "--parallel-no-spinner"]
    discover = ["--discover", *pythons] if pythons else []
    return subprocess.call([*tox, *mode, *discover, "-e", ",".join(cells), *for_pytest])


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
