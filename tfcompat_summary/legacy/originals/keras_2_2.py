"""The real Keras 2.2.4 as the program's `keras`. TensorFlow keeps the one that is installed."""

import atexit
import contextlib
import importlib
import importlib.util
import os
import re
import sys
import warnings
from types import FrameType
from typing import Any, Iterator

from ...environment import quirks
from ...environment.detect import tf_release
from ...errors import SummaryWarning, note
from ..engine.importlib_bootstrap import ImportFunctions, calling_frame
from ..engine.journal import Journal
from ..engine.two_versions import OldVersion, TwoVersions
from . import store
from .wheels import KERAS_2_2

_PACKAGES = ("keras", "keras_applications", "keras_preprocessing")
# Any other library gets the program's Keras, since the two pass models and layers to each other.
_USERS_OF_INSTALLED_KERAS = (*_PACKAGES, "tensorboard", "tensorflow", "tf_keras", "tf_slim")
# What Python and Keras 2.2.4 say of a later Keras's names, arguments and saved models.
_ERRORS_OF_LATER_CODE = (
    r"(module|named|from) 'keras[.']|Keyword argument not understood|passed to optimizer"
    r"|Unrecognized keyword arguments|Unknown (initializer: Glorot|layer: Functional)"
)


def switch_on(journal: Journal) -> None:
    """The option `keras_2_2`."""
    release = tf_release()
    if not quirks.is_tf2_release(release):
        return
    folder = store.folder_of(KERAS_2_2)
    if folder is not None:
        TwoVersions(_Keras(folder, journal), journal)
    elif not (quirks.includes_keras(release) and importlib.util.find_spec("keras")):
        _warn_of_imitation(journal)


class _Keras(OldVersion):
    packages = _PACKAGES
    installed_only = ("keras.src",)

    def __init__(self, folder: str, journal: Journal) -> None:
        self.folder = folder
        self._journal = journal
        self._is_bridged = False

    def is_for(self, importer: FrameType) -> bool:
        return self._owns(importer) or _is_programs(importer)

    def prepare(self) -> None:
        """TensorFlow looks for the installed Keras's folder while it is imported."""
        importlib.import_module("tensorflow")

    def load(self) -> None:
        from . import keras_2_2_bridge, keras_2_2_files

        if not self._is_bridged:
            self._is_bridged = True
            keras_2_2_bridge.serve_imports(self._owns, self._journal)
        with _tensorflow_as_backend(), warnings.catch_warnings():
            warnings.simplefilter("ignore", SyntaxWarning)
            keras = importlib.__import__("keras")
        keras_2_2_bridge.mend(keras)
        keras_2_2_files.mend(keras, self._owns, self._journal)
        atexit.register(_explain_failure)
        self._journal.on_undo(atexit.unregister, _explain_failure)

    def _owns(self, frame: FrameType) -> bool:
        return frame.f_code.co_filename.startswith(self.folder + os.sep)


def _is_programs(importer: FrameType) -> bool:
    """Whether an import is made by the program, or by a library that works with its Keras."""
    package = str(importer.f_globals.get("__name__")).partition(".")[0]
    if package == "importlib" and importer.f_back is not None:
        return _is_programs(importer.f_back)
    is_tensorflows = package.startswith("tensorflow_") or package in _USERS_OF_INSTALLED_KERAS
    return not is_tensorflows and package != "tfcompat_summary"


@contextlib.contextmanager
def _tensorflow_as_backend() -> Iterator[None]:
    """This variable, or keras.json, may name a back end of Keras 3."""
    before = os.environ.get("KERAS_BACKEND")
    os.environ["KERAS_BACKEND"] = "tensorflow"
    try:
        yield
    finally:
        del os.environ["KERAS_BACKEND"]
        if before is not None:
            os.environ["KERAS_BACKEND"] = before


def _explain_failure() -> None:
    if re.search(_ERRORS_OF_LATER_CODE, str(getattr(sys, "last_value", ""))):
        note(
            "this was Keras 2.2.4; if the program or its saved model is from a later Keras, "
            "try `--keras 2`, with or without `--v1`"
        )


def _warn_of_imitation(journal: Journal) -> None:
    pending = [
        "values may differ, because a later Keras stands in for the one that this program was "
        f"written for. The program {store.how_to_fetch(KERAS_2_2)}"
    ]

    def warn_on_import(name: str, fromlist: Any) -> None:
        if pending and _is_programs(calling_frame(skip=1)):
            warnings.warn(pending.pop(), SummaryWarning, stacklevel=2)

    ImportFunctions(["keras"], warn_on_import, journal)
