"""`FLAGS.__flags` and `FLAGS._parse_flags` of TensorFlow 1.4, on absl's flags."""

import sys
from typing import Any, Callable, Dict, List, Optional

# These define flags of their own, which 1.4 kept elsewhere.
_LIBRARIES = ("absl", "tensorflow", "tensorflow_core")


class _Values(Dict[str, Any]):
    """To set a value here sets the flag."""

    def __init__(self, flags: Any, values: Dict[str, Any]) -> None:
        super().__init__(values)
        self._flags = flags

    def __setitem__(self, name: str, value: Any) -> None:
        if name in self._flags:
            setattr(self._flags, name, value)
        super().__setitem__(name, value)

    def __reduce__(self) -> Any:
        return dict, (dict(self),)


def values_of(flags: Any) -> Dict[str, Any]:
    flags = vars(flags).get("__wrapped", flags)
    if not hasattr(type(flags), "flags_by_module_dict"):
        return vars(flags)["__flags"]  # type: ignore[no-any-return]
    if not flags.is_parsed():
        parser_of(flags)()
    values = {
        flag.name: flag.value
        for module, defined in flags.flags_by_module_dict().items()
        for flag in defined
        if module.partition(".")[0] not in _LIBRARIES
    }
    return _Values(flags, values)


def parser_of(flags: Any) -> Callable[..., List[str]]:
    def parse(args: Optional[List[str]] = None) -> List[str]:
        """Returns the arguments that are no flags."""
        words = sys.argv if args is None else [sys.argv[0], *args]
        return list(flags(words, known_only=True)[1:])

    return parse
