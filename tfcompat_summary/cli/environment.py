"""The report of `doctor` on this Python environment.

TensorFlow is tried in a child process, since a broken one can take its process down.
"""

import contextlib
import importlib
import json
import os
import platform
import subprocess
import sys
import tempfile
import warnings
from typing import Callable, Dict, Tuple

from .._version import __version__
from ..backends import choice
from ..environment.detect import detect
from ..errors import BackendError, describe
from ..wire import crc
from ..writer import SummaryWriter
from .output import say, say_table

_PACKAGES = {"tensorboard": "tensorboard.version", "numpy": "numpy", "protobuf": "google.protobuf"}
_TIME_LIMIT = 300


def report() -> None:
    found, missing = _examine_in_child()
    tensorflow = detect()
    checksums = "pure Python (slow)" if crc.crc32c is crc.portable_crc32c else "google-crc32c"
    say(f"tfcompat-summary {__version__}")
    say_table(
        [
            ("Python", f"{platform.python_version()} ({sys.executable})"),
            (
                "TensorFlow",
                f"{tensorflow.tf_version} ({tensorflow.tf_distribution})"
                if tensorflow.tf_version
                else found.get("tensorflow", missing),
            ),
            *((name, found.get(name, missing)) for name in _PACKAGES),
            ("checksums", checksums),
        ]
    )
    say("Back ends, each tried with a real write")
    say_table([(name, found.get(name, missing)) for name in choice.BACKENDS])
    chosen_by = os.environ.get(choice.ENVIRONMENT_VARIABLE)
    say("auto takes" + (f" (as {choice.ENVIRONMENT_VARIABLE} is {chosen_by})" if chosen_by else ""))
    say_table(
        [
            ("without TensorFlow imported", found.get("auto", missing)),
            ("with TensorFlow imported", found.get("auto after import", missing)),
        ]
    )


def _examine_in_child() -> Tuple[Dict[str, str], str]:
    """The findings, and what to say about those that the child did not live to make."""
    code = f"import sys; sys.path[:] = {sys.path!a}; from {__name__} import examine; examine()"
    with tempfile.TemporaryFile() as out:
        try:
            status = subprocess.call(
                [sys.executable, "-c", code],
                stdout=out,
                stderr=subprocess.DEVNULL,
                timeout=_TIME_LIMIT,
            )
            missing = f"cannot work: trying TensorFlow crashed Python (status {status})"
        except subprocess.TimeoutExpired:
            missing = f"cannot work: trying TensorFlow took over {_TIME_LIMIT} seconds"
        out.seek(0)
        lines = [line for line in out if line.startswith(b'["finding"')]
    return {name: text for _, name, text in map(json.loads, lines)}, missing


def examine() -> None:
    """Print each finding as it is made, the harmless ones first."""
    warnings.simplefilter("ignore")

    def note(name: str, find: Callable[[str], str], argument: str) -> None:
        try:
            text = find(argument)
        except BackendError as error:
            text = f"cannot work: {error}"
        except Exception as error:
            text = f"cannot work: {describe(error)}"
        print("\n" + json.dumps(["finding", name, text]), flush=True)

    note("python", _verdict, "python")
    for name, module in _PACKAGES.items():
        note(name, _version, module)
    note("auto", _try_writing, "auto")
    with contextlib.suppress(BackendError):
        choice.import_tensorflow()
    note("tensorflow", _version, "tensorflow")
    for name in choice.BACKENDS[:-1]:
        note(name, _verdict, name)
    note("auto after import", _try_writing, "auto")


def _version(module_name: str) -> str:
    try:
        module = importlib.import_module(module_name)
    except ModuleNotFoundError as error:
        if module_name.startswith(error.name or "?"):
            return "not installed"
        raise
    return str(getattr(module, "__version__", None) or module.VERSION)


def _verdict(backend: str) -> str:
    _try_writing(backend)
    return "works"


def _try_writing(backend: str) -> str:
    """Write a point, see it in the file, and tell which back end did it."""
    with tempfile.TemporaryDirectory() as folder, SummaryWriter(folder, backend=backend) as writer:
        writer.add_scalar("doctor's probe", 1.0, 1)
        (name,) = os.listdir(folder)
        with open(os.path.join(folder, name), "rb") as file:
            if b"doctor's probe" not in file.read():
                raise OSError("the point did not reach the file")
        return writer.backend
