"""Lets one module have an old and a new value for a name, and gives each code its own."""

import sys
import types
from importlib.machinery import ModuleSpec
from typing import Any, Callable, Dict, Iterable, List

from .importlib_bootstrap import calling_frame
from .journal import Journal
from .modules import LastFinder, PicklableModule

IsOld = Callable[[types.FrameType], bool]


def has_old_values(module: Any) -> bool:
    return any(isinstance(member, _TwoValues) for member in vars(type(module)).values())


def add_old_values(
    module: Any, getters: Dict[str, Callable[[], Any]], is_old: IsOld, journal: Journal
) -> None:
    """Code that `is_old` gets these values from now on. Other code keeps the module's own."""
    base: Any = PicklableModule if type(module) is types.ModuleType else type(module)

    def names(self: Any) -> List[str]:
        return sorted({*base.__dir__(self), *(getters if is_old(calling_frame()) else ())})

    def exported(self: Any) -> List[str]:
        own = [] if is_old(calling_frame()) else vars(self).get("__all__")
        listed = {*vars(self), *(getters if is_old(calling_frame()) else ())}
        return own or sorted(name for name in listed if name[0] != "_")

    members: Dict[str, Any] = {name: _TwoValues(name, get, is_old) for name, get in getters.items()}
    members.update(__dir__=names, __all__=property(exported))
    journal.set_class(module, type("module", (base,), members))


class _TwoValues:
    def __init__(self, name: str, get_old: Callable[[], Any], is_old: IsOld) -> None:
        self._name = name
        self._get_old = self._get_original = get_old
        self._is_old = is_old

    def __get__(self, module: Any, owner: type) -> Any:
        if self._is_old(calling_frame()):
            return self._get_old()
        if self._name not in vars(module):
            raise AttributeError(self._name)  # Python then tries the module's `__getattr__`.
        return vars(module)[self._name]

    def __set__(self, module: Any, value: Any) -> None:
        if not self._is_old(calling_frame()):
            vars(module)[self._name] = value
        elif self._name in vars(module) and value is vars(module)[self._name]:
            self._get_old = self._get_original  # `mock.patch` puts back what it found in `vars`.
        else:
            self._get_old = lambda: value

    def __delete__(self, module: Any) -> None:
        if self._is_old(calling_frame()):
            self._get_old = self._get_original
        elif vars(module).pop(self._name, self) is self:
            raise AttributeError(self._name)


def forward_imports(package: str, children: Iterable[str], journal: Journal) -> None:
    """Make `from package.child import name` give what `package.child.name` gives."""
    paths = [f"{package}.{child}" for child in children]
    for name in list(sys.modules):
        if ".".join(name.split(".")[:2]) in paths:
            journal.forget(name)
    for path in paths:
        journal.register(path, _Forwarder(path))
    LastFinder(lambda parent, _: isinstance(parent, _Forwarder), journal, _Forwarder)


class _Forwarder(PicklableModule):
    """An entry of `sys.modules` that looks each name up from the top package downwards."""

    def __init__(self, path: str) -> None:
        super().__init__(path)
        self.__spec__ = ModuleSpec(path, None, origin="tfcompat_summary", is_package=True)
        self.__path__ = []

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__") and name != "__all__":  # Tools look at every loaded module.
            raise AttributeError(name)
        package, *children = self.__name__.split(".")
        module = sys.modules[package]
        for child in children:
            module = getattr(module, child)
        if name == "__all__":
            return [name for name in dir(module) if name[0] != "_"]
        return getattr(module, name)

    def __setattr__(self, name: str, value: Any) -> None:
        if not isinstance(value, _Forwarder):  # An import binds each module in its parent.
            super().__setattr__(name, value)
