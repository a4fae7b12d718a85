"""What `import tensorflow` gives a patched program when there is no TensorFlow.

The stand-in is never in `sys.modules`, and no finder knows it: libraries look in both
places, and would take it for the real thing. Instead the import functions hand it out,
each time to an importer that is not just probing.
"""

import builtins
import functools
import importlib
import importlib.util
import sys
from typing import Any, Dict, Optional, Sequence

from . import names
from .journal import Journal
from .modules import MadeModule, resolve

# Programs choose between the old API and the new by this number.
VERSION = "1.15.0"

# What those who use the table's names import along with them.
_COMPANIONS = {
    "tensorflow.__version__": ".stand_in:VERSION",
    "tensorflow.core.framework.summary_pb2": names.PROTO + "summary_pb2",
    "tensorflow.core.util.event_pb2": names.PROTO + "event_pb2",
    "tensorflow.python.summary.summary_iterator.summary_iterator": ".iterator:summary_iterator",
    **{
        f"{home}.{function}": f"tensorboard.compat.tensorflow_stub.compat:{function}"
        for home in ("tensorflow.compat", "tensorflow.python.util.compat")
        for function in ("as_bytes", "as_str", "as_str_any", "as_text")
    },
}


def offer(journal: Journal) -> None:
    if _tensorflow_is_missing():
        importer = _Importer(journal)
        journal.on_undo(importer.retire)
        builtins.__import__ = importer.statement
        importlib.import_module = importer.function


def _tensorflow_is_missing() -> bool:
    module = sys.modules.get("tensorflow")
    if module is not None and getattr(module, "__spec__", None) is None:  # the program's own mock
        return False
    spec = importlib.util.find_spec("tensorflow")
    # A mere folder of that name is a namespace package, over which the real one would win.
    return spec is None or (
        spec.origin in (None, "namespace") and bool(spec.submodule_search_locations)
    )


class _Importer:
    def __init__(self, journal: Journal) -> None:
        self._journal: Optional[Journal] = journal
        self._statement, self._function = builtins.__import__, importlib.import_module

    def retire(self) -> None:
        """Whoever has wrapped these functions since stays in place, and calls straight through."""
        self._journal = None
        if builtins.__import__ == self.statement:
            builtins.__import__ = self._statement
        if importlib.import_module == self.function:
            importlib.import_module = self._function

    def statement(
        self,
        name: str,
        globals: Any = None,
        locals: Any = None,
        fromlist: Optional[Sequence[str]] = (),
        level: int = 0,
    ) -> Any:
        if level or not self._serves(name, by_name=False):
            return self._statement(name, globals, locals, fromlist, level)
        module = self._load(name)
        for each in fromlist or ():
            if each != "*" and not hasattr(module, each):  # Python's own error would not say why.
                raise ImportError(_explain(f"{name}.{each}"), name=name)
        return module if fromlist else _root()

    def function(self, name: str, package: Optional[str] = None) -> Any:
        if self._serves(name, by_name=True):
            return self._load(name)
        return self._function(name, package)

    def _serves(self, name: str, by_name: bool) -> bool:
        if self._journal is None or str(name).partition(".")[0] != "tensorflow":
            return False
        from .probes import is_probe

        return _tensorflow_is_missing() and not is_probe(sys._getframe(2), by_name)

    def _load(self, name: str) -> Any:
        module = load(name)
        if self._journal is not None and "tensorflow.Summary" not in self._journal.restored:
            self._journal.restored += [row.path for row in names.TENSORFLOW if row.stand_in]
        return module


class _StandIn(MadeModule):
    def __reduce__(self) -> Any:
        """cloudpickle sends a function's global `tf` along with it."""
        return load, (self.__name__,)


def load(name: str) -> Any:
    module = _root()
    for part in name.split(".")[1:]:
        if not hasattr(module, part):
            raise ModuleNotFoundError(_explain(name), name=name)
        module = getattr(module, part)
    return module


@functools.lru_cache(maxsize=None)
def _root() -> MadeModule:
    spec = importlib.util.find_spec("tensorboard")
    if spec is None or spec.submodule_search_locations is None:
        cure = (
            "pip install tensorboard" if spec is None else f"rename {spec.origin}, which hides it"
        )
        raise ModuleNotFoundError(
            "TensorFlow is not installed, and tfcompat_summary's stand-in for it needs "
            f"tensorboard: {cure}",
            name="tensorflow",
        )
    resolve([names.PROTO + "event_pb2"])  # A broken protobuf should fail here, not in training.
    root: MadeModule = _StandIn("tensorflow", _explain)
    modules = {"tensorflow": root}
    sources = {row.path: row.stand_in for row in names.TENSORFLOW if row.stand_in}
    for path, source in {**sources, **_COMPANIONS}.items():
        home, _, attribute = path.rpartition(".")
        _module(home, modules)._offer(attribute, [source])
    vars(modules["tensorflow.compat"])["v1"] = root
    return root


def _module(path: str, modules: Dict[str, MadeModule]) -> MadeModule:
    if path not in modules:
        package, _, child = path.rpartition(".")
        modules[path] = _StandIn(path, _explain)
        parent = _module(package, modules)
        setattr(parent, child, modules[path])
        parent.__all__.append(child)
    return modules[path]


def _explain(path: str) -> str:
    return (
        f"{path} needs real TensorFlow, which is not installed; "
        "tfcompat_summary's stand-in only writes and reads summaries"
    )
