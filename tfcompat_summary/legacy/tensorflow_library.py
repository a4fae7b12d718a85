"""How rows are put into TensorFlow, and what its stand-in needs."""

import importlib.util
import sys
from typing import Any, List, Optional

from ..environment import quirks
from ..patching.rows import IF_MISSING, REPLACE, WRAP, Library, Row
from ..patching.sources import resolve
from . import packages
from .graph_api import NEEDS_1_15

# Programs choose between the old API and the new by this number.
STAND_IN_VERSION = "1.15.0"

_V1_ROOTS = tuple(f"tensorflow.compat.{root}" for root in ("v1", "v1.compat.v1", "v2.compat.v1"))
# These modules are made where they are missing. They have no twins under `compat.v1`.
_OUTSIDE_THE_API = ("tensorflow.contrib", "tensorflow.python.")

ROWS = [
    Row("tensorflow.VERSION", ("tensorflow:__version__",), f"{__name__}:STAND_IN_VERSION"),
    Row("tensorflow.__version__", (), f"{__name__}:STAND_IN_VERSION"),
    Row("tensorflow.compat.v1", (), "tensorflow"),
    *(
        Row(f"{home}.{name}", (), f"tensorboard.compat.tensorflow_stub.compat:{name}")
        for home in ("tensorflow.compat", "tensorflow.python.util.compat")
        for name in ("as_bytes", "as_str", "as_str_any", "as_text")
    ),
]


class TensorFlow(Library):
    probing_packages = ("tensorboard", "tensorboardX", "torch")

    def rows_for(self, root: Any) -> List[Row]:
        if not hasattr(root, "summary"):  # It is some other module of that name.
            return []
        rows = super().rows_for(root)
        at_once = [row for row in rows if row.when in (IF_MISSING, REPLACE, WRAP)]
        twins = [
            row._replace(path=row.path.replace("tensorflow", v1_root, 1))
            for row in at_once
            if row.when != WRAP and not row.path.startswith(_OUTSIDE_THE_API)
            for v1_root in _V1_ROOTS
        ]
        if not quirks.is_tf1(root):
            return rows + twins
        # TensorFlow 1 keeps all that it has. Its `contrib` would take seconds to load.
        rows = [row for row in at_once + twins if not row.path.startswith("tensorflow.contrib")]
        return [row._replace(when=IF_MISSING) for row in rows]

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

    def check_stand_in(self) -> None:
        spec = importlib.util.find_spec("tensorboard")
        if spec is None or spec.submodule_search_locations is None:
            cure = f"rename {spec.origin}, which hides it" if spec else "pip install tensorboard"
            raise ModuleNotFoundError(
                "TensorFlow is not installed, and tfcompat_summary's stand-in for it needs "
                f"tensorboard: {cure}",
                name="tensorflow",
            )
        # A broken protobuf should fail here, and not in the middle of training.
        resolve(["tensorboard.compat.proto.event_pb2"])

    def explain_not_installed(self, path: str) -> str:
        return (
            f"{path} needs real TensorFlow, which is not installed; "
            "tfcompat_summary's stand-in only writes and reads summaries"
        )


LIBRARIES = {"tensorflow": TensorFlow}
