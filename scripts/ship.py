"""Install the wheel, the sdist and the git checkout as a user would, and run each command."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from check import ROOT, find_python

OLDEST, NEWEST = "3.6", "3.14"
LEGACY_PROGRAM = """
from baselines import logger
logger.configure("legacy", ["tensorboard"])
logger.logkv("reward", 1)
logger.dumpkvs()
"""


def expect(text: str, *command: object, cwd: Path) -> None:
    environment = {k: v for k, v in os.environ.items() if k != "PYTHONPATH"}
    done = subprocess.run(
        list(map(str, command)), cwd=cwd, env=environment, capture_output=True, text=True
    )
    if done.returncode or text not in done.stdout:
        sys.exit(f"{command} did not print {text!r}:\n{done.stdout}{done.stderr}")


def try_out(version: str, source: object, folder: Path) -> None:
    expect("", find_python(version), "-m", "venv", "env", cwd=folder)
    pip = (folder / "env/bin/python", "-m", "pip", "install", "--no-compile")
    if version == OLDEST:  # Its own pip picks releases that need a newer Python.
        expect("", *pip, "pip==21.3.1", cwd=folder)
    expect("Successfully installed", *pip, source, cwd=folder)
    if not list(folder.glob("env/lib/*/site-packages/tfcompat_summary/py.typed")):
        sys.exit(f"{source} lacks py.typed")

    command = folder / "env/bin/tfcompat-summary"
    (folder / "train.py").write_text(LEGACY_PROGRAM)
    expect("with the python back end", command, "demo", "run", cwd=folder)
    expect("google-crc32c", command, "doctor", cwd=folder)
    expect("", command, "run", "--replace-logger", "train.py", cwd=folder)
    expect("reward", command, "show", "legacy", cwd=folder)
    print(f"Python {version}: {source} installs and runs", flush=True)


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        root = Path(name)
        # From a clone, so that nothing which git does not hold can slip in.
        expect("", "git", "clone", "--quiet", ROOT, "clone", cwd=root)
        expect("Successfully built", sys.executable, "-m", "build", "-o", "dist", "clone", cwd=root)
        sdist, wheel = (next(root.glob(f"dist/*{ending}")) for ending in (".tar.gz", ".whl"))
        for version in (OLDEST, NEWEST):
            for source in (wheel, sdist, f"git+{(root / 'clone').as_uri()}"):
                try_out(version, source, Path(tempfile.mkdtemp(dir=root)))


if __name__ == "__main__":
    main()
