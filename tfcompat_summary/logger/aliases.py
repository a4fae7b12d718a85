"""`install`: makes another module name resolve to this logger."""

import sys
import types
from importlib.machinery import ModuleSpec
from typing import Any, Dict, Iterator, Optional

from .configuration import get_current
from .core import Logger
from .formats import TensorBoardOutputFormat


def install(name: str = "baselines.logger") -> None:
    """Make `name` import as this logger, whether or not it has been imported already.

    A script and baselines' algorithms then share one logger. If the old module was
    configured, this logger goes on with its files.
    """
    ours = sys.modules[__package__]
    if not all(part.isidentifier() for part in name.split(".")):
        raise ValueError(f"{name!r} is not a module name, such as 'baselines.logger'")
    if not any(isinstance(finder, _Alias) and finder.name == name for finder in sys.meta_path):
        sys.meta_path.insert(0, _Alias(name))
        sys.meta_path.append(_MissingParents(name))

    old = sys.modules.get(name)
    if old is not None and old is not ours:
        _take_over(old, ours)
    parent, _, child = name.rpartition(".")
    if not parent or parent in sys.modules:
        sys.modules[name] = ours
    if parent in sys.modules:
        setattr(sys.modules[parent], child, ours)


def _take_over(old: Any, ours: Any) -> None:
    _adopt_run(getattr(getattr(old, "Logger", None), "CURRENT", None))
    replacements = {id(old): ours}
    for name in ours.__all__:
        if getattr(getattr(old, name, None), "__module__", None) == old.__name__:
            replacements[id(getattr(old, name))] = getattr(ours, name)
    keep_ids_valid = dict(vars(old))
    for namespace in module_namespaces():
        for key, value in list(namespace.items()):
            if id(value) in replacements:
                namespace[key] = replacements[id(value)]
    # For those who hold the old module somewhere other than in a global.
    vars(old).update({name: getattr(ours, name) for name in ours.__all__})
    del keep_ids_valid


def module_namespaces() -> Iterator[Dict[str, Any]]:
    for module in list(sys.modules.values()):
        if issubclass(type(module), types.ModuleType):
            # Not vars(): lazy modules load themselves when they are touched.
            yield types.ModuleType.__getattribute__(module, "__dict__")


def _adopt_run(running: Any) -> None:
    if running is None:
        return
    if Logger.CURRENT is None and running.dir is not None:
        outputs = [_own_tensorboard(output) for output in running.output_formats]
        Logger.CURRENT = Logger(running.dir, outputs, getattr(running, "comm", None))
        Logger.CURRENT.level = running.level
    if running.name2val:
        get_current().name2val.update(running.name2val)
        get_current().name2cnt.update(getattr(running, "name2cnt", {}))


def _own_tensorboard(output: Any) -> Any:
    if type(output).__name__ != "TensorBoardOutputFormat":
        return output
    output.close()
    own = TensorBoardOutputFormat(output.dir)
    own.step = output.step
    return own


class _Alias:
    """Finds and loads `name`. The import system then binds it in its parent, as for any module."""

    def __init__(self, name: str) -> None:
        self.name = name

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> Any:
        return ModuleSpec(name, self) if name == self.name else None  # type: ignore[arg-type]

    def create_module(self, spec: Any) -> Optional[types.ModuleType]:
        return None

    def exec_module(self, module: types.ModuleType) -> None:
        sys.modules[self.name] = sys.modules[__package__]


class _MissingParents:
    """Asked last, so that a script which uses only the logger needs no baselines installed."""

    def __init__(self, name: str) -> None:
        self._name = name

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> Any:
        return (
            ModuleSpec(name, None, is_package=True) if self._name.startswith(name + ".") else None
        )
