"""When our writer stands in for tensorboardX's, torch's or tensorboard_logger's."""

import functools
import importlib
import sys
from types import FrameType
from typing import Any, Iterator, Optional, Sequence

from ....errors import describe, note
from ... import catalogue
from ...catalogue.other_writers import TORCH_WRITER, WRITER_NAMES
from ...engine import stand_in
from ...engine.fallback import FallbackFinder
from ...engine.hooks import after_import
from ...engine.journal import Journal
from ...engine.rows import Row, is_within
from .base import OldLibrary

NAMES = tuple(WRITER_NAMES)
VERSION = "2.6.2"  # Our writer takes the arguments of this tensorboardX.

_METADATA = f"Name: tensorboardX\nVersion: {VERSION}\n"
# These count as the program's own code, even if they are installed: its first file, and the
# module with which Keras's callback imports tensorboardX when there is no TensorFlow.
_ALSO_SERVED = ("__main__", "keras.src.utils.module_utils")


class WriterLibrary(OldLibrary):
    """Its stand-in goes to the program's own imports, once the real one has failed to import."""

    def __init__(self, name: str, rows: Sequence[Row]) -> None:
        super().__init__(name, rows)
        self.stand_in_root = TORCH_WRITER if name == "torch" else name
        self._has_failed = False

    def needs_stand_in(self) -> bool:
        return sys.modules.get(self.stand_in_root) is None

    def gives_stand_in_to(self, importer: FrameType, by_name: bool) -> bool:
        from ...detect.importers import is_in, is_programs_own

        is_wanted = importer.f_globals.get("__name__") in _ALSO_SERVED or is_programs_own(importer)
        if not is_wanted or is_in(importer, [self.name]):
            return False
        if not self._has_failed:
            self._try_the_real_one()
        return self._has_failed

    def _try_the_real_one(self) -> None:
        root = self.stand_in_root
        if root != self.name:
            importlib.import_module(self.name)  # If torch itself fails, the program must see that.
        try:
            importlib.import_module(root)
        except Exception as error:
            self._has_failed = True
            note(f"{root} cannot be imported ({describe(error)}), so tfcompat_summary stands in")

    def explain_not_installed(self, path: str) -> str:
        return f"{path} needs the real {self.stand_in_root}; tfcompat_summary's stand-in lacks it"


def replace(journal: Journal) -> None:
    """The option `replace_writers`. A package that works keeps all but its writers."""
    for name in NAMES:
        library = WriterLibrary(name, catalogue.rows()[name])
        root = library.stand_in_root
        after_import(root, functools.partial(_replace_writers_in, library, journal), journal)
        FallbackFinder(root, functools.partial(stand_in.impose, library, journal), journal)
    journal.insert(sys.meta_path, len(sys.meta_path), _MetadataFinder())


def _replace_writers_in(library: WriterLibrary, journal: Journal, package: Any) -> None:
    """Replace each writer in all the package's modules that have it."""
    root = library.stand_in_root
    ours = stand_in.load(library, root)
    if package is ours:
        return
    modules = [module for path, module in list(sys.modules.items()) if is_within(path, root)]
    for name in WRITER_NAMES[library.name]:
        real = getattr(package, name, None)
        for module in modules:
            if module is package or (real is not None and getattr(module, name, None) is real):
                journal.set(module, name, getattr(ours, name))
        journal.restored.append(f"{root}.{name}")


class _MetadataFinder:
    """Answers libraries that ask `importlib.metadata` whether tensorboardX is installed."""

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> None:
        return None

    def find_distributions(self, context: Any = None) -> Iterator[Any]:
        if str(getattr(context, "name", None)).lower() != "tensorboardx":
            return
        metadata: Any = sys.modules[type(context).__module__]  # It may be the backport.

        class Distribution(metadata.Distribution):  # type: ignore[misc]
            def read_text(self, filename: str) -> Optional[str]:
                return _METADATA if filename == "METADATA" else None

            def locate_file(self, path: Any) -> Any:
                return path

        yield Distribution()
