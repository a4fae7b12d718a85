"""Fetching, with the real pip, from a folder of small wheels that stand for the originals."""

import concurrent.futures
import hashlib
import os
import socket
import subprocess
import sys
import venv
import zipfile
from pathlib import Path

import pytest
from helpers import needs, python

import tfcompat_summary

pytestmark = needs("fetching")

# The command, with the hashes of the wheels in `index` pinned in place of the real ones.
LAUNCHER = """
import sys
from tfcompat_summary.cli import main
from tfcompat_summary.legacy.originals.wheels import ORIGINALS

for key, sha256 in {hashes!r}.items():
    wheel = ORIGINALS[key].wheels[0]._replace(sha256=sha256)
    ORIGINALS[key] = ORIGINALS[key]._replace(wheels=(wheel,))
sys.exit(main())
"""
SLIM, KERAS = "tf-slim-1.1.0", "tf-keras-2.22.0"


def write_wheel(folder, name, version):
    path = folder / f"{name}-{version}-py3-none-any.whl"
    info = f"{name}-{version}.dist-info"
    with zipfile.ZipFile(path, "w") as wheel:
        wheel.writestr(f"{name}/__init__.py", "ORIGIN = 'fetched'")
        wheel.writestr(f"{name}/ops.so", "")
        wheel.writestr("other/__init__.py", "")
        metadata = f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\nRequires-Dist: absent"
        wheel.writestr(f"{info}/METADATA", metadata)
        wheel.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true")
    return hashlib.sha256(path.read_bytes()).hexdigest()


class Machine:
    """It claims to have TensorFlow 2.22, and its pip sees only the folder `index`."""

    def __init__(self, home):
        self.home = home
        self.index, self.site, self.cache = home / "index", home / "site-packages", home / "cache"
        self.index.mkdir()
        (self.site / "tensorflow-2.22.0.dist-info").mkdir(parents=True)
        hashes = {
            SLIM: write_wheel(self.index, "tf_slim", "1.1.0"),
            KERAS: write_wheel(self.index, "tf_keras", "2.22.0"),
        }
        (self.site / "launcher.py").write_text(LAUNCHER.format(hashes=hashes))
        (home / "train.py").write_text("import tf_slim\nprint(tf_slim.ORIGIN)")
        self.variables = {
            "PYTHONPATH": str(self.site),
            "PIP_CONFIG_FILE": os.devnull,
            "PIP_NO_INDEX": "1",
            "PIP_EXTRA_INDEX_URL": "",
            "PIP_FIND_LINKS": self.index.as_uri(),
            "TFCOMPAT_SUMMARY_CACHE": "cache",
            "TFCOMPAT_SUMMARY_OFFLINE": "",
        }

    def command(self, *arguments, status=0, **variables):
        env = {**self.variables, **variables}
        return python(self.site / "launcher.py", *arguments, cwd=self.home, env=env, status=status)

    def fetched(self):
        return sorted(path.name for path in self.cache.glob("originals/*"))


@pytest.fixture
def machine(tmp_path):
    return Machine(tmp_path)


def test_run_fetches_once_and_keeps_only_python_files(machine):
    (machine.home / "pins.txt").write_text("tf_slim==1.0")
    (machine.home / "random.py").write_text("raise SystemExit('This is not the one for pip.')")
    (machine.home / "train.py").write_text(
        "import os\nos.chdir('index')\nimport tf_slim\nprint(tf_slim.ORIGIN)"
    )
    first = machine.command("run", "train.py", PIP_CONSTRAINT="pins.txt", PIP_REQUIRE_HASHES="1")
    assert first.stdout == "fetched\n"
    assert first.stderr == f"tfcompat-summary: fetching tf_slim 1.1.0 into {machine.cache}\n"
    folder = machine.cache / "originals" / SLIM
    assert sorted(path.suffix for path in folder.rglob("*.*")) == [".py", ".pyc"]
    assert folder.stat().st_mode == machine.index.stat().st_mode  # Other users can read it.

    # A read-only cache will do, since the second start changes nothing in it.
    before = {path: path.stat().st_mtime_ns for path in machine.cache.rglob("*")}
    second = machine.command("run", "train.py", PIP_FIND_LINKS="nowhere")
    assert (second.stdout, second.stderr) == ("fetched\n", "")
    assert {path: path.stat().st_mtime_ns for path in machine.cache.rglob("*")} == before


def test_fetch_adds_the_folders_that_an_earlier_release_did_not_keep(machine):
    folder = machine.cache / "originals" / SLIM
    (folder / "earlier").mkdir(parents=True)
    machine.command("fetch", "train.py")
    assert sorted(path.name for path in folder.iterdir()) == ["earlier", "tf_slim"]


def test_processes_share_one_fetch_and_clear_what_a_killed_one_left(machine):
    (machine.cache / "originals" / f".{SLIM}-{socket.gethostname()}@killed").mkdir(parents=True)
    with concurrent.futures.ThreadPoolExecutor() as pool:
        starts = [
            pool.submit(machine.command, "run", "train.py", PIP_LOG=f"{number}.log")
            for number in range(3)
        ]
    assert [start.result().stdout for start in starts] == ["fetched\n"] * 3
    assert len(list(machine.home.glob("*.log"))) == 1
    assert machine.fetched() == [SLIM]


def test_a_wrong_hash_is_refused_and_the_others_are_kept(machine):
    with zipfile.ZipFile(next(machine.index.glob("tf_slim*")), "a") as wheel:
        wheel.writestr("tf_slim/added.py", "")
    (machine.home / "train.py").write_text("import tf_keras, tf_slim")
    error = machine.command("fetch", "train.py", status=2).stderr.splitlines()[-1]
    assert "cannot fetch tf_slim 1.1.0" in error and "refused, as its SHA-256 is" in error
    assert machine.fetched() == [KERAS]


def test_with_no_network_run_says_so_once_and_goes_on(machine):
    (machine.home / "train.py").write_text("print('started')\nif not print:\n  import tf_slim")
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        process = machine.command(
            *("run", "train.py"),
            PIP_NO_INDEX="0",
            PIP_INDEX_URL=f"http://127.0.0.1:{closed.getsockname()[1]}/simple",
            PIP_FIND_LINKS="",
            PIP_LOG="pip.log",
            no_proxy="127.0.0.1",
        )
    _, warning = process.stderr.splitlines()
    assert "going on without tf_slim 1.1.0: pip reaches no index" in warning
    assert process.stdout == "started\n" and machine.fetched() == []
    assert "Retrying" not in (machine.home / "pip.log").read_text()

    assert machine.command("run", "train.py", TFCOMPAT_SUMMARY_OFFLINE="1").stderr == ""
    assert machine.fetched() == []


def test_a_cache_that_cannot_be_written_does_not_stop_the_program(machine):
    (machine.home / "train.py").write_text("print('started')\nif not print:\n  import tf_slim")
    process = machine.command("run", "train.py", TFCOMPAT_SUMMARY_CACHE="train.py/cache")
    assert process.stdout == "started\n" and "going on without tf_slim" in process.stderr


@needs("posix")
def test_an_environment_without_pip(machine):
    import filelock
    import packaging

    venv.create(machine.home / "bare", symlinks=True)
    for package in (filelock, packaging, tfcompat_summary):
        (machine.site / package.__name__).symlink_to(Path(package.__file__).parent)
    command = [machine.home / "bare/bin/python", machine.site / "launcher.py", "fetch", "train.py"]
    env = {**os.environ, **machine.variables, "PATH": ""}
    subprocess.run(list(map(str, command)), cwd=machine.home, env=env, check=True)
    assert machine.fetched() == [SLIM]


PROBES = """
import importlib.util
try:
    import tf_keras
except ImportError:
    tf_keras = None
print(importlib.util.find_spec("tf_slim") is not None, tf_keras and tf_keras.ORIGIN)
"""


def test_who_sees_a_fetched_package(machine):
    for key, package in ((SLIM, "tf_slim"), (KERAS, "tf_keras")):
        (machine.cache / "originals" / key).mkdir(parents=True)
        (machine.cache / "originals" / key / f"{package}.py").write_text("ORIGIN = 'fetched'")
    (machine.home / "probes.py").write_text(PROBES)
    assert machine.command("run", "probes.py").stdout == "False None\n"
    assert machine.command("run", "--", sys.executable, "-c", PROBES).stdout == "False None\n"
    assert machine.command("run", "--v1", "probes.py").stdout == "True fetched\n"
    (machine.site / "tf_keras.py").write_text("ORIGIN = 'installed'")
    assert machine.command("run", "--v1", "probes.py").stdout == "True installed\n"


def test_patch_never_downloads(machine):
    code = "import tfcompat_summary\ntfcompat_summary.patch(v1=True)\nimport tf_slim"
    (machine.home / "train.py").write_text(code)
    process = python("train.py", cwd=machine.home, env=machine.variables, status=1)
    error, note = process.stderr.splitlines()[-2:]
    assert "tf_slim" in error and "--tf auto" in note and not machine.cache.exists()


def test_fetch_needs_tensorflow(cli):
    assert "none is installed" in cli("fetch", status=2).err
