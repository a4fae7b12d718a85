"""Finds the back ends that can serve a name such as "auto", best first.

Probes find out which writers TensorFlow has. Its version only sets their order.
"""

import contextlib
import functools
import importlib
import os
import sys
from typing import Any, Callable, Dict, List, Optional, Tuple

from ..environment import quirks
from ..environment.optional import imported
from ..errors import BackendError, WarnOnce, describe
from ..system import folders
from ..system.mounts import is_mounted_store
from . import python, tf1, tf2_events, tf2_summary
from .base import Backend, BackendName

ENVIRONMENT_VARIABLE = "TFCOMPAT_SUMMARY_BACKEND"

_PROBES: Dict[Any, Tuple[Callable[[Any], Any], Any]] = {
    "tf1": (tf1.probe, tf1.FileWriterFile),
    "tf2-events": (tf2_events.probe, tf2_events.EventsWriterFile),
    "tf2-summary": (tf2_summary.probe, tf2_summary.ResourceWriterFile),
}
BACKENDS: Tuple[BackendName, ...] = (*_PROBES, "python")
NAMES = ("auto", "tensorflow", *BACKENDS)

_warn_once = WarnOnce()
_import_failure: Optional[str] = None


def requested(argument: Optional[str]) -> str:
    """The name that was asked for. For None and "auto", the environment variable decides."""
    name = argument
    origin = "backend"
    if name is None or name == "auto":
        name = os.environ.get(ENVIRONMENT_VARIABLE, "").strip().lower() or "auto"
        origin = ENVIRONMENT_VARIABLE
    if name not in NAMES:
        raise ValueError(f"unknown {origin} {name!r}; choose from {', '.join(NAMES)}")
    return name


def available_backends() -> List[BackendName]:
    """The back ends that this environment offers. Imports TensorFlow, if it is installed."""
    usable = []
    for name in BACKENDS:
        with contextlib.suppress(BackendError):
            usable.append(candidates(name, os.curdir)[0].name)
    return usable


def candidates(name: str, path: str) -> List[Backend]:
    """At least one back end for the folder at `path`, or a BackendError that says why not."""
    if name == "python":
        return [python.load(path)]
    if name != "auto":
        return _from_tensorflow(name, path)

    try:
        fallback = python.load(path)
    except BackendError as no_fsspec:
        try:
            return _from_tensorflow("tensorflow", path)
        except BackendError as no_tensorflow:
            raise BackendError(f"cannot open {path}: {no_fsspec}; {no_tensorflow}") from None
    # On a mounted store, a file has to be closed and opened again, which TensorFlow cannot do.
    if not _program_uses_tensorflow() or is_mounted_store(path):
        return [fallback]
    try:
        return [*_from_tensorflow("tensorflow", path), fallback]
    except _UnknownScheme:
        pass
    except BackendError as error:
        _warn_once(f"writing through the python back end, because {error}")
    return [fallback]


def candidates_for_copy(name: str, path: str) -> List[Backend]:
    """As `candidates`, for a pickled writer. An error here would cost the user a checkpoint."""
    try:
        return candidates(name, path)
    except BackendError as error:
        cause = error
    try:
        fallback = python.load(path)
    except BackendError:
        return [Backend("python", _UnreachableFolder(path, str(cause)), python.RemoteFile)]
    _warn_once(f"writing through the python back end, because {cause}")
    return [fallback]


class _UnreachableFolder(folders.Folder):
    """A remote folder for which this environment has no driver. The first write reports that."""

    def __init__(self, path: str, cause: str) -> None:
        super().__init__(path)
        self.is_local = False
        self._cause = cause

    def make(self) -> None:
        raise OSError(self._cause)


class _UnknownScheme(BackendError):
    """TensorFlow works, but has no file system for this path."""


def _program_uses_tensorflow() -> bool:
    if "tensorflow" in sys.modules:
        return imported("tensorflow") is not None
    # A failed import leaves submodules behind.
    return _import_failure is not None or any(
        m.startswith("tensorflow.") for m in list(sys.modules)
    )


def import_tensorflow() -> Any:
    global _import_failure
    # A second attempt would fail on the remains of the first, and hide the cause.
    if _import_failure is None or imported("tensorflow") is not None:
        try:
            return importlib.import_module("tensorflow")
        except Exception as error:  # Broken installations raise all kinds.
            if isinstance(error, ModuleNotFoundError) and error.name == "tensorflow":
                raise BackendError("TensorFlow is not installed") from None
            _import_failure = describe(error)
    raise BackendError(f"TensorFlow is installed but fails to import ({_import_failure})")


def _from_tensorflow(name: str, path: str) -> List[Backend]:
    tf = import_tensorflow()
    version = str(getattr(tf, "__version__", "of unknown version"))
    best_first = ["tf1", "tf2-events"] if quirks.is_tf1(tf) else ["tf2-events", "tf2-summary"]
    order: List[Any] = best_first if name == "tensorflow" else [name]

    folder = folders.through_tensorflow(tf, path)
    usable = []
    reasons = []
    for backend_name in order:
        probe, file_class = _PROBES[backend_name]
        try:
            usable.append(Backend(backend_name, folder, functools.partial(file_class, probe(tf))))
        except BackendError as error:
            reasons.append(str(error))
    if not usable:
        raise BackendError(f"TensorFlow {version} cannot serve {name!r}: {'; '.join(reasons)}")
    if not folder.is_local:
        try:
            folder.size("tfevents")
        except OSError as error:  # If the scheme is known, making the file will show what is wrong.
            if isinstance(error.__cause__, tf.errors.UnimplementedError):
                message = f"TensorFlow {version} has no file system for {path}"
                raise _UnknownScheme(message) from None
    return usable
