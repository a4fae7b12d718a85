"""What TensorFlow has lost for good. It can be named, and fails when it is used."""

from typing import Any, Tuple

from ..catalogue import NEEDS_1_15


class Gone:
    """Stands for a module, a function or a class."""

    def __init__(self, path: str, reason: str = NEEDS_1_15) -> None:
        self.__name__ = path.rpartition(".")[2]
        self._path = path
        self._reason = reason

    def __getattr__(self, name: str) -> "Gone":
        if name.startswith("__"):
            raise AttributeError(name)
        return Gone(f"{self._path}.{name}", self._reason)

    def __call__(self, *args: Any, **keywords: Any) -> Any:
        raise NotImplementedError(f"{self._path} {self._reason}")

    def __instancecheck__(self, value: Any) -> bool:
        return False

    def __subclasscheck__(self, other: type) -> bool:
        return False

    def __mro_entries__(self, bases: Any) -> Tuple[type]:
        """A class can derive from it, and then fails when an instance is made."""
        return (type(self.__name__, (), {"__new__": self}),)


# A row's source spells its path from here.
TENSORFLOW = Gone("tensorflow")
