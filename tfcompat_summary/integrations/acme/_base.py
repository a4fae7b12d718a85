"""What the loggers have in common."""

import sys
from typing import Any, TypeVar

_Self = TypeVar("_Self", bound="Logger")


class Logger:
    def __init__(self) -> None:
        acme_class = getattr(sys.modules.get("acme.utils.loggers.base"), "Logger", None)
        if hasattr(acme_class, "register"):  # for isinstance checks
            acme_class.register(Logger)  # type: ignore[union-attr]

    def close(self) -> None:
        raise NotImplementedError

    def __enter__(self: _Self) -> _Self:
        return self

    def __exit__(self, *_: Any) -> None:
        self.close()
