"""TensorBoard logging that works on every TensorFlow, and on none.

The names in `__all__`, `testing` and the modules of `integrations` are the public API.

PYTEST_DONT_REWRITE: without this word, pytest warns when it finds the package already imported.
"""

import importlib
import sys
import types
from typing import TYPE_CHECKING, Any, List

from ._version import __version__
from .environment.detect import Detection, detect
from .errors import BackendError, DamagedFileError, SummaryWarning
from .pickles import serve_modules_without_a_file

if TYPE_CHECKING:
    from . import logger, summary
    from .analysis.comparison import Comparison, compare
    from .analysis.dataframe import read_dataframe
    from .analysis.group import Group
    from .analysis.hparams import read_hparams
    from .backends.choice import available_backends
    from .graphs.freezing import FrozenGraph, export_frozen_graph
    from .legacy.patching import patch, unpatch
    from .legacy.shims.changed_calls import as_before
    from .reader.events import Event, read_events
    from .reader.last import last_step
    from .reader.scalars import read_runs, read_scalars
    from .reader.series import Scalars
    from .writer import SummaryWriter

__all__ = ["SummaryWriter", "__version__", "available_backends", "logger", "summary"]
__all__ += ["as_before", "patch", "unpatch"]
__all__ += ["BackendError", "DamagedFileError", "SummaryWarning"]
__all__ += ["Detection", "FrozenGraph", "detect", "export_frozen_graph"]
__all__ += ["Event", "Scalars", "last_step"]
__all__ += ["read_dataframe", "read_events", "read_runs", "read_scalars"]
__all__ += ["Comparison", "Group", "compare", "read_hparams"]

# Imported on first use, so that a program that only writes starts quickly, and so does pytest,
# which loads our plugin.
_LAZY_NAMES = {
    "analysis.comparison": ("Comparison", "compare"),
    "analysis.dataframe": ("read_dataframe",),
    "analysis.group": ("Group",),
    "analysis.hparams": ("read_hparams",),
    "backends.choice": ("available_backends",),
    "graphs.freezing": ("FrozenGraph", "export_frozen_graph"),
    "legacy.patching": ("patch", "unpatch"),
    "legacy.shims.changed_calls": ("as_before",),
    "logger": ("logger",),
    "reader.events": ("Event", "read_events"),
    "reader.last": ("last_step",),
    "reader.scalars": ("read_runs", "read_scalars"),
    "reader.series": ("Scalars",),
    "summary": ("summary",),
    "writer": ("SummaryWriter",),
}
_HOMES = {name: home for home, names in _LAZY_NAMES.items() for name in names}


class _Package(types.ModuleType):  # Python 3.6 has no module-level __getattr__.
    def __getattr__(self, name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        home = importlib.import_module(f"{__name__}.{_HOMES[name]}")
        value = home if name == _HOMES[name] else getattr(home, name)
        setattr(self, name, value)
        return value

    def __dir__(self) -> List[str]:
        return sorted({*vars(self), *__all__})


sys.modules[__name__].__class__ = _Package
serve_modules_without_a_file()
