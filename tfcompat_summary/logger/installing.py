"""`install`: makes another module name resolve to this logger."""

import sys
from typing import Any

from ..legacy.engine import aliases
from ..legacy.engine.journal import Journal
from .configuration import get_current
from .core import Logger
from .tensorboard_format import TensorBoardOutputFormat

BASELINES_LOGGER = "baselines.logger"


def install(name: str = BASELINES_LOGGER) -> None:
    """Make `name` import as this logger, whether or not it has been imported already.

    A script and baselines' algorithms then share one logger. If the old module was
    configured, this logger goes on with its files.
    """
    if not all(part.isidentifier() for part in name.split(".")):
        raise ValueError(f"{name!r} is not a module name, such as 'baselines.logger'")
    install_with(Journal(), name)


def install_with(journal: Journal, name: str = BASELINES_LOGGER) -> None:
    """As `install`, in a way that `journal` can undo."""
    ours = sys.modules[__package__]
    old = sys.modules.get(name)
    if old is not None and old is not ours:
        running = getattr(getattr(old, "Logger", None), "CURRENT", None)
        if running is not None:
            _adopt_run(running)
        # Once we have taken over a run's files, undoing the patch must not undo the redirection.
        has_files = getattr(running, "dir", None) is not None
        aliases.redirect(old, ours, Journal() if has_files else journal)
    aliases.alias(name, ours, journal)


def _adopt_run(running: Any) -> None:
    """Take over the formats and the pending row of the old module's logger."""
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
