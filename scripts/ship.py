"""Install the wheel, the sdist and the git checkout as a user would, and run each command."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from check import ROOT, find_python

OLDEST, NEWEST = "3.6", "3.15"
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


def make_environment(version: str, root: Path) -> Path:
    env = root / f"python{version}"
    expect("", find_python(version), "-m", "venv", env, cwd=root)
    if version == OLDEST:  # Its own pip picks releases that need a newer Python.
        expect("", env / "bin/python", "-m", "pip", "install", "pip==21.3.1", cwd=root)
    return env


def try_out(env: Path, source: object, folder: Path) -> None:
    """Install, run and uninstall. The dependencies stay for the next source."""
    pip = (env / "bin/python", "-m", "pip")
    expect("Successfully installed", *pip, "install", source, cwd=folder)
    if not list(env.glob("lib/*/site-packages/tfcompat_summary/py.typed")):
        sys.exit(f"{source} lacks py.typed")

    command = env / "bin/tfcompat-summary"
    (folder / "train.py").write_text(LEGACY_PROGRAM)
    expect("with the python back end", command, "demo", "run", cwd=folder)
    expect("google-crc32c", command, "doctor", cwd=folder)
    expect("", command, "run", "--replace-logger", "train.py", cwd=folder)
    expect("reward", command, "show", "legacy", cwd=folder)
    expect("Successfully uninstalled", *pip, "uninstall", "--yes", "tfcompat_summary", cwd=folder)
    print(f"{env.name}: {source} installs and runs", flush=True)


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        root = Path(name)
        # From a clone, so that nothing which git does not hold can slip in.
        expect("", "git", "clone", "--quiet", ROOT, "clone", cwd=root)
        expect("Successfully built", sys.executable, "-m", "build", "-o", "dist", "clone", cwd=root)
        sdist, wheel = (next(root.glob(f"dist/*{ending}")) for ending in (".tar.gz", ".whl"))
        url = f"git+{(root / 'clone').as_uri()}"
        # Both the sdist and the URL are built from source, so each Python tries one of them.
        for version, sources in {OLDEST: (sdist, wheel), NEWEST: (url, wheel)}.items():
            env = make_environment(version, root)
            for source in sources:
                try_out(env, source, Path(tempfile.mkdtemp(dir=root)))


if __name__ == "__main__":
    main()
