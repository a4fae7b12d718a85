"""`tensorboardX`, `torch.utils.tensorboard` and `tensorboard_logger`, on our writer."""

import importlib
import sys
from types import FrameType
from typing import Any, Iterator, Optional, Sequence

from ..errors import describe
from . import catalogue
from .engine import stand_in
from .engine.journal import Journal
from .engine.rows import Library, Row

VERSION = "2.6.2"  # the tensorboardX whose arguments our writer takes
_METADATA = f"Name: tensorboardX\nVersion: {VERSION}\n"

# A program may be installed. Keras's callback, without TensorFlow, cannot do without tensorboardX.
_ALSO_SERVED = ("__main__", "keras.src.utils.module_utils")
_TORCH = "torch.utils.tensorboard"
_WRITERS = f"{__package__}.shims.writers"
_WRITER_PATHS = ("SummaryWriter", "FileWriter", "writer.SummaryWriter", "writer.FileWriter")
_SUMMARIES = f"{__package__}.shims.writer_summaries"
_MESSAGES = f"{__package__}.messages:modules()"
_LOGGER = f"{__package__}.shims.tensorboard_logger"
_LOGGER_NAMES = ("Logger", "configure", "unconfigure", "log_value", "log_histogram", "log_images")

ROWS = [
    *(
        Row(f"{root}.{path}", (), f"{_WRITERS}:{path.rpartition('.')[2]}")
        for root in ("tensorboardX", _TORCH)
        for path in _WRITER_PATHS
    ),
    Row(f"{_TORCH}.summary.hparams", (), f"{_SUMMARIES}:hparams"),
    *(
        Row(f"tensorboardX.summary.{name}", (), f"{_SUMMARIES}:{name}")
        for name in ("hparams", "scalar", "histogram", "image")
    ),
    Row("tensorboardX.summary.Summary", (), f"{_MESSAGES}.summary_pb2.Summary"),
    Row("tensorboardX.__version__", (), f"{__name__}:VERSION"),
    *(
        Row(f"tensorboardX.proto.{name}", (), f"{_MESSAGES}.{name}")
        for name in ("event_pb2", "summary_pb2", "tensor_pb2", "tensor_shape_pb2")
    ),
    *(Row(f"tensorboard_logger.{name}", (), f"{_LOGGER}:{name}") for name in _LOGGER_NAMES),
]


class WriterLibrary(Library):
    """Its stand-in goes to the program's own imports, once the real one has failed to import."""

    def __init__(self, name: str, rows: Sequence[Row]) -> None:
        super().__init__(name, rows)
        self.stand_in_root = _TORCH if name == "torch" else name
        self._has_failed = False

    def needs_stand_in(self) -> bool:
        return sys.modules.get(self.stand_in_root) is None

    def gives_stand_in_to(self, importer: FrameType, by_name: bool) -> bool:
        from .engine.probes import is_in, is_programs_own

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
            stand_in.note(
                f"{root} cannot be imported ({describe(error)}), so tfcompat_summary stands in"
            )

    def explain_not_installed(self, path: str) -> str:
        return f"{path} needs the real {self.stand_in_root}; tfcompat_summary's stand-in lacks it"


LIBRARIES = dict.fromkeys(["tensorboardX", "tensorboard_logger", "torch"], WriterLibrary)


def replace(journal: Journal) -> None:
    """The option `replace_writers`."""
    for name in LIBRARIES:
        stand_in.impose(catalogue.libraries()[name], journal)
    journal.insert(sys.meta_path, len(sys.meta_path), _MetadataFinder())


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
