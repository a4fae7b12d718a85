"""`tf.flags` without TensorFlow: absl's flags, which parse the command line at the first use."""

import functools
import sys
from typing import Any, Callable, List

from ...environment.optional import require

_absl = require("absl.flags")
_OLD_KEYWORDS = {"flag_name": "name", "default_value": "default", "docstring": "help"}


def parse_known(argv: List[str]) -> List[str]:
    """Parse the flags that are defined, and return the rest."""
    return list(_absl.FLAGS(argv, known_only=True))


def _with_old_keywords(define: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(define)
    def define_flag(*args: Any, **keywords: Any) -> Any:
        # absl lists a flag in --help under the module that called it.
        keywords.setdefault("module_name", _defining_module())
        return define(*args, **{_OLD_KEYWORDS.get(key, key): x for key, x in keywords.items()})

    return define_flag


def _defining_module() -> str:
    name = str(sys._getframe(2).f_globals.get("__name__"))
    return sys.argv[0] if name == "__main__" else name


class _FlagValuesWrapper:
    def __init__(self) -> None:
        vars(self)["__wrapped"] = _absl.FLAGS  # `add_config` looks for it under this name.

    def __getattr__(self, name: str) -> Any:
        if not _absl.FLAGS.is_parsed():
            parse_known(sys.argv)
        return getattr(_absl.FLAGS, name)

    def __setattr__(self, name: str, value: Any) -> None:
        setattr(_absl.FLAGS, name, value)

    def __call__(self, *args: Any, **keywords: Any) -> Any:
        return _absl.FLAGS(*args, **keywords)

    def __getitem__(self, name: str) -> Any:
        return _absl.FLAGS[name]

    def __iter__(self) -> Any:
        return iter(_absl.FLAGS)


globals().update({name: value for name, value in vars(_absl).items() if name[0] != "_"})
for _kind in ("string", "boolean", "bool", "float", "integer"):
    globals()[f"DEFINE_{_kind}"] = _with_old_keywords(getattr(_absl, f"DEFINE_{_kind}"))
FLAGS = _FlagValuesWrapper()
