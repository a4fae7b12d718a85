"""The settings that trainers save in files beside their runs."""

import contextlib
import json
import os
import pickle
import re
from typing import IO, Any, Callable, Dict, Iterator, List, Optional, Tuple

from ..environment.optional import require
from ..errors import describe, warn
from ..reader.runs import Run
from ..system import folders
from ..tables.read.files import is_checkpoint

# Folders with these names hold a run's logs, and say nothing about the run.
LOG_FOLDERS = ("tb", "tb_logs", "tensorboard", "log", "logs", "summary", "summaries")
KERAS_FOLDERS = ("train", "validation")


def saved_settings(run: Run, has_logged_hparams: bool) -> Dict[str, Any]:
    """The nested settings in a run's folder, or above it if that only holds the run's logs."""
    settings: Dict[str, Any] = {}
    for home, name in _files(run.folder, run.listed):
        if name == "hparams.yaml" and has_logged_hparams:  # Lightning has logged the same.
            continue
        try:
            with home.open(name) as file:
                content = _READERS[name](file)
        except Exception as error:  # Each parser has errors of its own.
            warn(f"the settings in {home.join(name)} are left out: {describe(error)}")
        else:
            settings.update(content if isinstance(content, dict) else {})
    return settings


def _files(
    folder: folders.Folder, listed: Optional[List[str]] = None
) -> Iterator[Tuple[folders.Folder, str]]:
    """The folder and the name of each file of settings. Those that should win come last."""
    if os.path.basename(folder.path) in LOG_FOLDERS + KERAS_FOLDERS:
        with contextlib.suppress(OSError):  # The user may have no right to the folder above.
            yield from _files(folders.split(folder.path)[0])
    elif folder.is_local and re.fullmatch(r"version_\d+", os.path.basename(folder.path)):
        # Lightning logs two folders below a job of Hydra's. Other files there are not the run's.
        hydra = os.path.join(os.path.dirname(os.path.dirname(folder.path)), ".hydra")
        if os.path.isdir(hydra):
            yield from _files(folders.at(hydra))
    names = listed or folder.names()
    checkpoints = sorted(filter(is_checkpoint, names), key=lambda name: (len(name), name))
    for below in checkpoints[-1:] + [".hydra"] * (".hydra" in names):
        yield from _files(folders.at(folder.join(below)))
    yield from ((folder, name) for name in _READERS if name in names)


def _json(file: IO[bytes]) -> Any:
    settings = json.load(file)
    if isinstance(settings, dict) and "EpochLogger" in str(settings.get("logger")):
        del settings["logger"]  # Spinning Up saves its logger's state, with open files as keys.
    return settings


def _yaml(file: IO[bytes]) -> Any:
    yaml = require("yaml")
    loader: Any = type("Loader", (getattr(yaml, "CSafeLoader", yaml.SafeLoader),), {})
    loader.add_multi_constructor("", _python_object)
    return yaml.load(file, loader)


def _python_object(loader: Any, tag: str, node: Any) -> Iterator[Any]:
    """An object in a YAML file, as its class's name and public attributes. No code is run.

    Lightning saves whole models so. Their weights are private attributes, and are left out.
    """
    name = tag.rpartition(":")[2]
    if node.id == "mapping":
        attributes = {"class": name}
        yield attributes  # PyYAML takes it before it is filled, so that it may contain itself.
        for key, value in node.value:
            if not str(key.value).startswith("_"):
                attributes[str(key.value)] = loader.construct_object(value)
    elif node.id == "sequence" and not name.startswith("torch._utils"):
        yield loader.construct_sequence(node)
    else:
        yield node.value if node.id == "scalar" and node.value else name


class _Inert:
    """Stands for every class and function in a pickle, and only keeps what it is given."""

    arguments: Tuple[Any, ...] = ()
    state: Any = None

    def __init__(self, *arguments: Any) -> None:
        self.arguments = arguments

    def __setstate__(self, state: Any) -> None:
        self.state = state


class _InertUnpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        return _Inert


def _training_arguments(file: IO[bytes]) -> Dict[str, Any]:
    """Hugging Face's arguments, which `torch.save` has pickled. Nothing is imported or run."""
    import zipfile

    with zipfile.ZipFile(file) as archive:
        (name,) = (name for name in archive.namelist() if name.endswith("/data.pkl"))
        with archive.open(name) as data:
            saved = _InertUnpickler(data).load().state
    settings = {}
    for key, value in saved.items():
        if isinstance(value, _Inert):
            value = value.arguments[0] if len(value.arguments) == 1 else None  # An enum has one.
        if not key.startswith("_"):
            settings[key] = value
    return settings


_READERS: Dict[str, Callable[[IO[bytes]], Any]] = {
    "config.json": _json,  # Spinning Up, Sacred, and Hugging Face's models
    "config.yaml": _yaml,  # Hydra, LightningCLI and FSRL
    "args.json": _json,
    "args.yaml": _yaml,  # Ultralytics
    "variant.json": _json,  # rlkit
    "params.json": _json,  # Ray Tune
    "training_args.bin": _training_arguments,
    "hparams.yaml": _yaml,  # Lightning
}
