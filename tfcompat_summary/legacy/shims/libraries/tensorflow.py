"""How rows are put into TensorFlow, and who gets its stand-in."""

import functools
import importlib.util
import re
import sys
from types import FrameType
from typing import Any, List, Optional, Sequence

from ....environment import quirks
from ....errors import note
from ...catalogue import NEEDS_1_15, NEEDS_V1, tf2_summary, tf_dropped
from ...catalogue.tensorboard import OLD_PROJECTOR
from ...catalogue.tf_contrib import CONTRIB, CONTRIB_SUMMARY, MNIST_TUTORIAL
from ...detect import askers
from ...engine.journal import Journal
from ...engine.old_names import OldNames
from ...engine.rows import AT_IMPORT, BY_OPTION, IF_MISSING, NEVER, WRAP, Row, RowIndex, is_within
from ...originals import packages, store, wheels
from .. import v1_mode
from .base import OldLibrary

_V1_ROOTS = tuple(f"tensorflow.compat.{root}" for root in ("v1", "v1.compat.v1", "v2.compat.v1"))
# These modules are made where they are missing. They have no twins under `compat.v1`.
_INTERNALS = "tensorflow.python."


class TensorFlow(OldLibrary):
    probing_packages = ("tensorboard", "tensorboardX", "torch")

    def __init__(self, name: str, rows: Sequence[Row]) -> None:
        super().__init__(name, rows)
        self._is_tf1 = False
        self._contrib: Any = None

    def rows_for(self, root: Any) -> List[Row]:
        if not hasattr(root, "summary"):  # It is some other module of that name.
            return []
        rows = super().rows_for(root)
        at_import = [row for row in rows if row.when in AT_IMPORT]
        twins = [
            row._replace(path=row.path.replace("tensorflow", v1_root, 1))
            for row in at_import
            if row.when != WRAP and not row.path.startswith(_INTERNALS)
            for v1_root in _V1_ROOTS
        ]
        self._is_tf1 = quirks.is_tf1(root)
        if self._is_tf1:  # It keeps all that it has.
            return [row._replace(when=IF_MISSING) for row in at_import + twins] + tf2_summary.ON_TF1
        has_tensorboard = "tensorboard" in sys.modules or importlib.util.find_spec("tensorboard")
        return ([] if has_tensorboard else tf2_summary.WITHOUT_TENSORBOARD) + rows + twins

    def shows(self, path: str, caller: FrameType) -> bool:
        # What TensorFlow 1 gains is version 2's, and programs test for that to tell the two apart.
        if self._is_tf1:
            name = path.rpartition(".")[2]
            return not any(asker.can_do_without(name) for asker in askers.askers(caller))
        if super().shows(path, caller):
            return True
        # All code sees the summary API, and a part of that lies within `contrib`.
        return path == CONTRIB and any(
            asker.refers_to([CONTRIB_SUMMARY, OLD_PROJECTOR]) for asker in askers.askers(caller)
        )

    def lists(self, path: str, caller: FrameType) -> bool:
        return not self._is_tf1 and super().lists(path, caller)

    def obstacle(self, row: Row, caller: FrameType) -> Optional[str]:
        if row.when == BY_OPTION and not v1_mode.allow_graph_name(caller):
            return NEEDS_V1
        install_hint = row.needs and packages.install_command(row.needs)
        return f"needs a package, which this command gets: {install_hint}" if install_hint else None

    def original(self, path: str, old_names: OldNames, journal: Journal) -> Any:
        folder = path in (CONTRIB, MNIST_TUTORIAL) and store.folder_of(wheels.CONTRIB)
        if not folder:
            return None
        from ...originals.contrib import mnist, tree

        self._contrib = self._contrib or tree.Tree(folder, old_names, journal)
        return self._contrib.package(path) if path == CONTRIB else self._contrib.load(mnist.MODULE)

    def explain_gone(self, path: str) -> str:
        if is_within(path, CONTRIB) and self._contrib is None:
            return f"{path} {store.how_to_fetch(wheels.CONTRIB)}"
        return f"{path} {NEEDS_1_15}"

    def reports(self, row: Row) -> bool:
        return row.when not in (BY_OPTION, NEVER) and row.path.count(".compat.") < 2

    def submodule(self, parent: Any, path: str) -> Any:
        # TensorFlow deletes the attribute `python`, but keeps the module.
        if path == "tensorflow.python":
            return sys.modules.get(path)
        return super().submodule(parent, path)

    def may_lack(self, path: str) -> bool:
        return path.startswith(_INTERNALS)

    def public_name(self, name: str, module: Any) -> Optional[str]:
        is_own = name.startswith("tensor") and not quirks.is_lazy_module(module)
        return quirks.public_module_name(name) if is_own else None

    def aliases_of(self, path: str) -> Sequence[str]:
        is_wanted = not self._is_tf1 and path in tf_dropped.MODULES
        return quirks.generated_modules(path) if is_wanted else ()

    def bind(self, module: Any, name: str, value: Any, journal: Journal) -> None:
        if name not in vars(module):
            journal.on_undo(quirks.forget_attribute, module, name)
        journal.set(module, name, value)

    def unwrap(self, module: Any) -> Any:
        return quirks.wrapped_module(module)

    def gives_stand_in_to(self, importer: FrameType, by_name: bool) -> bool:
        """The program's own files get it, and the libraries that cannot do without TensorFlow.

        Under a `try` after which the program goes on, a file gets it only if it uses nothing that
        the stand-in lacks.
        """
        from ...detect import importers

        if importers.is_in(importer, self.probing_packages):
            return False
        if importers.is_probe(importer, by_name):
            # Serve libraries that need only the protos; their bundled copy may not load.
            return askers.Asker(importer).refers_to(["tensorflow.core"])
        file = importer.f_code.co_filename
        return not importers.is_optional(importer) or self._is_enough_for(file)

    @functools.lru_cache(maxsize=None)  # noqa: B019
    def _is_enough_for(self, file: str) -> bool:
        """Whether a file that can do without TensorFlow wants it for summaries, and for no more."""
        source = askers.source_of(file)
        uses = {
            re.sub(r"\.compat\.v[12]\b", "", reference.path)
            for reference in (source.references() if source else ())
            if reference.path.startswith("tensorflow.")
        }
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
