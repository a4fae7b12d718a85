"""The `absl` format, which imports absl only when it is chosen."""

from typing import Any, Iterable, Mapping

from ..environment.optional import require
from ..errors import WarnOnce
from ..system.terminal import printable
from ..tables.plain import plain_row
from ..values import NUMBER_TYPES
from .core import ERROR, INFO, WARN
from .formats import KVWriter, SeqWriter


class AbslOutputFormat(KVWriter, SeqWriter):
    """Each row as one line of `absl.logging`, and each message at its own level."""

    def __init__(self) -> None:
        self._logging, self._flags = require("absl.logging"), require("absl.flags").FLAGS
        self._warn = WarnOnce()

    def writekvs(self, kvs: Mapping[Any, Any]) -> None:
        """Log the row as one line at absl's level INFO."""
        row = plain_row(kvs)
        if not row:
            return
        if not self._logging.level_info() and self._flags["verbosity"].using_default_value:
            self._warn(
                "absl hides the logger's rows outside app.run; "
                "call absl.logging.set_verbosity(absl.logging.INFO)"
            )
        line = ", ".join(f"{key}={_show(row[key])}" for key in sorted(row))
        self._logging.info("%s", printable(line))

    def writeseq(self, seq: Iterable[str]) -> None:
        """Log a message at its own level; absl gets a DEBUG message as INFO."""
        level, to = getattr(seq, "level", INFO), self._logging
        write = to.error if level >= ERROR else to.warning if level >= WARN else to.info
        write("%s", " ".join(seq))


def _show(value: Any) -> str:
    return f"{value:.6g}" if NUMBER_TYPES.get(type(value)) is float else str(value)
