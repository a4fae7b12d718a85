"""The packages of contrib, under their own names.

The catalogue's rows are asked first, so tf_slim and our summaries keep their names. A package runs
its `__init__` only for a name that neither they nor a file of it has, since most `__init__`s import
much of contrib, and some need the Estimator.
"""

import importlib.util
import os
import sys
import types
from importlib.machinery import ModuleSpec
from typing import Any, Dict, List, Optional

from ....errors import describe
from ...catalogue import NEEDS_1_15
from ...catalogue.tf_contrib import IMITATED
from ...engine.aliases import AliasLoader
from ...engine.journal import Journal
from ...engine.modules import MadeModule
from ...engine.old_names import OldNames
from ...engine.rows import is_within
from . import moved
from .loaders import loader_for
from .views import ROOT, import_unchecked

# To programs, each of these packages was a module within it.
_FRONTS = {
    f"{ROOT}.{package}": f"{ROOT}.{package}.{front}"
    for package, front in {
        "eager": "python.tfe",
        "optimizer_v2": "optimizer_v2_symbols",
        "receptive_field": "receptive_field_api",
        "recurrent": "python.recurrent_api",
        "remote_fused_graph": "pylib.__init__",
        "specs": "python.__init__",
        "summary": "summary",
    }.items()
}
# There must be one stack of scopes. As an attribute, and so in the rows, this name is a function.
_ARG_SCOPE = f"{ROOT}.framework.python.ops.arg_scope"


class Tree:
    """Makes the packages, and is the finder of the modules in them."""

    def __init__(self, folder: str, old_names: OldNames, journal: Journal) -> None:
        self._folder = os.path.join(folder, "tensorflow_core")
        self._old_names = old_names
        self._journal = journal
        self._packages: Dict[str, _Package] = {}
        journal.insert(sys.meta_path, 0, self)

    def package(self, path: str) -> "_Package":
        return self._packages.setdefault(path, _Package(path, self._old_names, self))

    def load(self, path: str) -> Any:
        if ROOT not in sys.modules:
            # Only a module that `OldNames` has handed out is kept from other code.
            self._journal.register(ROOT, self._old_names.value(sys.modules["tensorflow"], ROOT))
        return import_unchecked(path)

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> Optional[ModuleSpec]:
        home = name.rpartition(".")[0]
        if not isinstance(sys.modules.get(home), _Package):
            return None
        module = self._module_from_rows(name)
        if module is None and self._is_package(name):
            module = self.package(name)
        if module is None and not self._is_module(name):
            return None
        self._journal.on_undo(sys.modules.pop, name, None)
        if module is not None:
            return ModuleSpec(name, AliasLoader(name, module))  # type: ignore[arg-type]
        file = f"{self._place(name)}.py"
        return importlib.util.spec_from_file_location(name, file, loader=loader_for(name, file))

    def get(self, path: str) -> Any:
        value = self._served_by_rows(path)
        if value is None:
            try:
                value = self._from_original(path)
            except (AttributeError, ImportError) as error:
                raise AttributeError(f"{path} {NEEDS_1_15} ({describe(error)})") from error
        if value is None and path in self._old_names.index.modules:
            value = self._old_names.make_module(path)
        if value is None:
            raise AttributeError(f"{path} {NEEDS_1_15}")
        return value

    def names_in(self, home: str) -> List[str]:
        """What `from package import *` gave."""
        if home == ROOT:
            names = os.listdir(self._place(ROOT))
            return [name for name in names if self._is_package(f"{ROOT}.{name}")]
        front = self._front_of(home)
        if hasattr(front, "__all__"):
            return list(front.__all__)
        loaded = (path.rpartition(".") for path in list(sys.modules))
        children = [child for parent, _, child in loaded if parent == home and child != "python"]
        return [name for name in (*getattr(front, "__dict__", ()), *children) if name[0] != "_"]

    def _from_original(self, path: str) -> Any:
        home, _, name = path.rpartition(".")
        if self._is_package(path):
            return self.package(path)
        module = self.load(path) if self._is_module(path) else None
        # An `__init__` may put a module's function of the same name in the module's place.
        if module is None or callable(getattr(module, name, None)):
            return getattr(self._front_of(home), name, module)
        return module

    def _front_of(self, home: str) -> Any:
        """The module with the names of a package. The root's would import all of contrib."""
        front = _FRONTS.get(home, f"{home}.__init__")
        return self.load(front) if home != ROOT and self._is_module(front) else None

    def _served_by_rows(self, path: str) -> Any:
        home, _, name = path.rpartition(".")
        index = self._old_names.index
        if path in index.modules or any(is_within(path, imitated) for imitated in IMITATED):
            return None
        try:
            value = self._old_names.get(self.package(home), home, name)
        except AttributeError:
            return None
        # A row that ends in `.*` also finds the modules of TensorFlow that its source has imported.
        is_stray = isinstance(value, types.ModuleType) and is_within(value.__name__, "tensorflow")
        is_own = self._is_package(path) or self._is_module(path)
        return None if is_stray and is_own and path not in index.by_path else value

    def _module_from_rows(self, path: str) -> Optional[types.ModuleType]:
        value = self._served_by_rows(path)
        if value is not None and path == _ARG_SCOPE:
            value = sys.modules[value.__module__]
        return value if isinstance(value, types.ModuleType) else None

    def _is_package(self, path: str) -> bool:
        return os.path.isdir(self._place(path)) and not path.endswith(".__pycache__")

    def _is_module(self, path: str) -> bool:
        # The file system may ignore case, and `Experiment` is not `experiment.py`.
        folder, name = os.path.split(self._place(path))
        return os.path.isdir(folder) and f"{name}.py" in os.listdir(folder)

    def _place(self, path: str) -> str:
        path = moved.TRANSFORMED if path == moved.TRANSFORMED_IN_CONTRIB else path
        return os.path.join(self._folder, *path.split(".")[1:])


class _Package(MadeModule):
    def __init__(self, path: str, old_names: OldNames, tree: Tree) -> None:
        super().__init__(path, old_names)
        self._tree = tree

    def __getattr__(self, name: str) -> Any:
        if name == "__all__":
            return self._tree.names_in(self.__name__)
        if name.startswith("__"):
            raise AttributeError(f"module {self.__name__!r} has no attribute {name!r}")
        value = vars(self)[name] = self._tree.get(f"{self.__name__}.{name}")
        return value

    def __setattr__(self, name: str, value: Any) -> None:
        # An import binds each module in its parent, where it could hide a function of that name.
        is_child = isinstance(value, types.ModuleType) and (
            sys.modules.get(f"{self.__name__}.{name}") is value
        )
        if not is_child:
            super().__setattr__(name, value)

    def __dir__(self) -> List[str]:
        return sorted({*vars(self), *self.__all__})
