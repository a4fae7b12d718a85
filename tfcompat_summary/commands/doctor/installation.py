"""Finds out which packages and back ends work in this Python environment.

TensorFlow is tried in a child process, since a broken one can take its process down.
"""

import collections
import contextlib
import importlib
import json
import os
import pathlib
import platform
import subprocess
import sys
import tempfile
import warnings
from subprocess import DEVNULL
from typing import Callable, Dict

from ..._version import __version__
from ...backends import choice
from ...backends.base import BackendName
from ...environment.detect import detect
from ...errors import BackendError, describe
from ...wire import crc
from ...writer import SummaryWriter

_PACKAGES = {"tensorboard": "tensorboard.version", "numpy": "numpy", "protobuf": "google.protobuf"}
_MAX_SECONDS = 300
_WITHOUT_TF = "without TensorFlow imported"
_WITH_TF = "with TensorFlow imported"


def report() -> Dict[str, Dict[str, str]]:
    """Return three tables by their titles. Each maps a name to what was found out about it."""
    results = _examine_in_child()
    tensorflow = detect()
    if tensorflow.tf_version:
        results["tensorflow"] = f"{tensorflow.tf_version} ({tensorflow.tf_distribution})"
    versions = {
        "Python": f"{platform.python_version()} ({sys.executable})",
        "TensorFlow": results["tensorflow"],
        **{name: results[name] for name in _PACKAGES},
        "checksums": "pure Python (slow)" if crc.crc32c is crc.portable_crc32c else "google-crc32c",
    }
    chosen = os.environ.get(choice.ENVIRONMENT_VARIABLE)
    auto = "auto takes" + (f" (as {choice.ENVIRONMENT_VARIABLE} is {chosen})" if chosen else "")
    return {
        f"tfcompat-summary {__version__}": versions,
        "Back ends, each tried with a real write": {b: results[b] for b in choice.BACKENDS},
        auto: {when: results[when] for when in (_WITHOUT_TF, _WITH_TF)},
    }


def _examine_in_child() -> Dict[str, str]:
    """Run `examine` in a child. If that dies, each missing result says how it died."""
    with tempfile.TemporaryDirectory() as folder:
        notes = pathlib.Path(folder, "results.jsonl")
        notes.touch()
        code = f"import sys; sys.path[:] = {sys.path!a}; from {__name__} import examine; "
        command = [sys.executable, "-c", code + f"examine({str(notes)!a})"]
        try:
            status = subprocess.call(command, stdout=DEVNULL, stderr=DEVNULL, timeout=_MAX_SECONDS)
            missing = f"cannot work: trying TensorFlow crashed Python (status {status})"
        except subprocess.TimeoutExpired:
            missing = f"cannot work: trying TensorFlow took over {_MAX_SECONDS} seconds"
        results = map(json.loads, notes.read_text().splitlines())
    return collections.defaultdict(lambda: missing, results)


def examine(notes_path: str) -> None:
    """Try the harmless things first, and save each result at once, in case of a crash."""
    warnings.simplefilter("ignore")

    def note(name: str, find: Callable[..., str], argument: str) -> None:
        try:
            text = find(argument)
        except Exception as error:
            text = f"cannot work: {error if isinstance(error, BackendError) else describe(error)}"
        with open(notes_path, "a") as notes:
            notes.write(json.dumps([name, text]) + "\n")

    note("python", _try_writing, "python")
    for name, module in _PACKAGES.items():
        note(name, _version, module)
    note(_WITHOUT_TF, _try_writing, "auto")
    with contextlib.suppress(BackendError):
        choice.import_tensorflow()
    note("tensorflow", _version, "tensorflow")
    for name in choice.BACKENDS[:-1]:
        note(name, _try_writing, name)
    note(_WITH_TF, _try_writing, "auto")


def _version(module_name: str) -> str:
    try:
        module = importlib.import_module(module_name)
    except ModuleNotFoundError as error:
        if module_name.startswith(error.name or "?"):
            return "not installed"
        raise
    return str(getattr(module, "__version__", None) or module.VERSION)


def _try_writing(backend: BackendName) -> str:
    """Write a point and find it in the file. Return "works", or the back end that `auto` took."""
    with tempfile.TemporaryDirectory() as folder, SummaryWriter(folder, backend=backend) as writer:
        writer.add_scalar("doctor's probe", 1.0, 1)
        (name,) = os.listdir(folder)
        with open(os.path.join(folder, name), "rb") as file:
            if b"doctor's probe" not in file.read():
                raise OSError("the point did not reach the file")
        return writer.backend if backend == "auto" else "works"
