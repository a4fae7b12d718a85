"""How rows are put into TensorFlow, and what its stand-in needs."""

import functools
import re
import sys
from types import FrameType
from typing import Any, List, Optional

from ..environment import quirks
from . import packages, tf2_summary
from .engine.rows import AT_IMPORT, IF_MISSING, WRAP, Library, Row, RowIndex
from .engine.stand_in import note
from .graph_api import NEEDS_1_15

# Programs choose between the old API and the new by this number.
STAND_IN_VERSION = "1.15.0"

_HELPERS = f"{__package__}.shims.helpers"
_V1_ROOTS = tuple(f"tensorflow.compat.{root}" for root in ("v1", "v1.compat.v1", "v2.compat.v1"))
# These modules are made where they are missing. They have no twins under `compat.v1`.
_OUTSIDE_THE_API = ("tensorflow.contrib", "tensorflow.python.")

ROWS = [
    Row("tensorflow.VERSION", ("tensorflow:__version__",), f"{__name__}:STAND_IN_VERSION"),
    Row("tensorflow.__version__", (), f"{__name__}:STAND_IN_VERSION"),
    Row("tensorflow.compat.v1", (), "tensorflow"),
    Row("tensorflow.compat.v2", (), "tensorflow"),
    *(
        Row(f"{home}.{name}", (), f"{_HELPERS}:{name}")
        for home in ("tensorflow.compat", "tensorflow.python.util.compat")
        for name in ("as_bytes", "as_str", "as_str_any", "as_text")
    ),
    *(
        Row(f"tensorflow.{name}", (), f"{_HELPERS}:{name}")
        for name in ("is_tensor", "make_ndarray")
    ),
    *(
        Row(f"tensorflow.{name}", (), f"{_HELPERS}:NoInstances")
        for name in ("Graph", "Operation", "SparseTensor", "Tensor", "Variable")
    ),
]


class TensorFlow(Library):
    probing_packages = ("tensorboard", "tensorboardX", "torch")

    def rows_for(self, root: Any) -> List[Row]:
        if not hasattr(root, "summary"):  # It is some other module of that name.
            return []
        rows = super().rows_for(root)
        at_import = [row for row in rows if row.when in AT_IMPORT]
        twins = [
            row._replace(path=row.path.replace("tensorflow", v1_root, 1))
            for row in at_import
            if row.when != WRAP and not row.path.startswith(_OUTSIDE_THE_API)
            for v1_root in _V1_ROOTS
        ]
        if not quirks.is_tf1(root):
            return tf2_summary.rows_for_tf2() + rows + twins
        # TensorFlow 1 keeps all that it has. Its `contrib` would take seconds to load.
        rows = [row for row in at_import + twins if not row.path.startswith("tensorflow.contrib")]
        return [row._replace(when=IF_MISSING) for row in rows] + tf2_summary.rows_for_tf1()

    def explain_needs(self, row: Row) -> Optional[str]:
        cure = packages.install_command(row.needs)
        return cure and f"needs a package that is not installed: {cure}"

    def explain_gone(self, path: str) -> str:
        return f"{path} {NEEDS_1_15}"

    def reports(self, row: Row) -> bool:
        return row.path.count(".compat.") < 2

    def submodule(self, parent: Any, path: str) -> Any:
        # TensorFlow deletes the attribute `python`, but keeps the module.
        return (
            sys.modules.get(path)
            if path == "tensorflow.python"
            else super().submodule(parent, path)
        )

    def may_lack(self, path: str) -> bool:
        return path.startswith(_OUTSIDE_THE_API)

    def public_name(self, name: str, module: Any) -> Optional[str]:
        is_own = name.startswith("tensor") and not quirks.is_lazy_module(module)
        return quirks.public_module_name(name) if is_own else None

    def gives_stand_in_to(self, importer: FrameType, by_name: bool) -> bool:
        import linecache

        from .engine import probes

        file = importer.f_code.co_filename
        if probes.is_in(importer, self.probing_packages):
            return False
        if probes.is_probe(importer, by_name):
            # One that wants only the messages falls back on a copy, which protobuf may have broken.
            return "tensorflow.core." in linecache.getline(file, importer.f_lineno)
        return not probes.is_optional(importer) or self._is_enough_for(file)

    @functools.lru_cache(maxsize=None)  # noqa: B019
    def _is_enough_for(self, file: str) -> bool:
        """Whether a file that can do without TensorFlow wants it for summaries, and for no more."""
        from .detect.uses import Scan
        from .engine.probes import parsed

        scan = Scan(lambda use: use.startswith("tensorflow.") and "(" not in use, lambda _: {})
        scan.visit(parsed(file))
        uses = {re.sub(r"\.compat\.v[12]\b", "", use.text) for use in scan.uses}
        if not any(re.search("(?i)summary|event", use) for use in uses):
            return False
        served = RowIndex(self.stand_in_rows())
        lacking = sorted(use for use in uses - served.modules if served.covering(use) is None)
        if lacking:
            note(f"{file} goes on without TensorFlow, because it also uses {lacking[0]}")
        return not lacking

    def explain_not_installed(self, path: str) -> str:
        return (
            f"{path} needs real TensorFlow, which is not installed; "
            "tfcompat_summary's stand-in only writes and reads summaries"
        )


LIBRARIES = {"tensorflow": TensorFlow}
