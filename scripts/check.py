"""Run the tests, installing what they need under .tox/.

    python3 scripts/check.py                 the suite on this Python, without TensorFlow
    python3 scripts/check.py matrix          every cell of tox.ini, four at a time
    python3 scripts/check.py py37-tf1.15     the cells named
    python3 scripts/check.py benchmarks      our speed beside the peers'

Cells that match $TOX_SKIP_ENV are left out. Arguments after `--` go to pytest, or to
benchmarks/run.py. A Python that a cell needs is taken from PATH or pyenv, or else installed from
conda-forge; failing that, the run fails.
"""

import os
import re
import subprocess
import sys
import venv
from pathlib import Path
from typing import List

ROOT = Path(__file__).resolve().parent.parent
WORK = ROOT / ".tox"
# tests/originals/harness.py holds programs in two cells to their live runs in two others.
HELD_TO_REFERENCES = {"py311-tf2.15", "py313-tf2.22"}
REFERENCES = ["py37-tf1.15", "py37-tf2.2"]

os.environ.setdefault("TFCOMPAT_SUMMARY_CACHE", str(WORK / ".cache"))
os.environ.setdefault("UV_CACHE_DIR", str(WORK / ".downloads"))
if "PIP_FIND_LINKS" in os.environ:  # uv reads none of pip's settings.
    os.environ.setdefault("UV_FIND_LINKS", ",".join(os.environ["PIP_FIND_LINKS"].split()))
sys.path.insert(0, str(ROOT))
from tfcompat_summary.venvs import pythons  # noqa: E402


def tox_command() -> List[str]:
    home = WORK / ".tox-itself"
    python = str(home / ("Scripts" if os.name == "nt" else "bin") / "python")
    if not home.exists():
        venv.create(home, with_pip=True)
    packages = ["tox>=4.71", "filelock", "uv"]
    subprocess.run([python, "-m", "pip", "install", "--quiet", *packages], check=True)
    os.environ["PATH"] += os.pathsep + os.path.dirname(python)  # The cells install with its uv.
    # Fetching a Python locks the cache with filelock, which this bare Python borrows from there.
    where = [python, "-c", "import sysconfig; print(sysconfig.get_path('purelib'))"]
    sys.path.append(subprocess.check_output(where, text=True).strip())
    return [python, "-m", "tox", "-c", str(ROOT / "tox.ini")]


def find_python(version: str) -> Path:
    try:
        return pythons.provide(version, print)
    except OSError as error:
        sys.exit(str(error))


def run_cells(tox: List[str], cells: List[str], for_pytest: List[str]) -> int:
    versions = sorted({f"3.{minor}" for minor in re.findall(r"\bpy3(\d+)", " ".join(cells))})
    discover = ["--discover", *(str(find_python(v)) for v in versions)] if versions else []
    # Cells often wait for downloads and timers, so it takes four to keep two cores busy.
    mode = ["run"] if len(cells) == 1 else ["run-parallel", "-p", "4", "--parallel-no-spinner"]
    return subprocess.call([*tox, *mode, *discover, "-e", ",".join(cells), *for_pytest])


def main(arguments: List[str]) -> int:
    split = arguments.index("--") if "--" in arguments else len(arguments)
    cells, for_pytest = arguments[:split] or ["py-notf"], arguments[split:]
    if any(cell.startswith("-") for cell in cells):
        sys.exit(__doc__)

    tox = tox_command()
    if cells == ["matrix"]:
        lines = subprocess.check_output([*tox, "list", "-d", "--no-desc"], text=True).splitlines()
        cells = [line for line in lines if " " not in line]  # Other lines tell of skipped cells.
    elif cells == ["benchmarks"]:
        cells = ["py311-benchmarks"]
    if HELD_TO_REFERENCES & set(cells) and run_cells(tox, REFERENCES, ["--", "--version"]):
        sys.exit("The references could not be installed.")
    return run_cells(tox, cells, for_pytest)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
