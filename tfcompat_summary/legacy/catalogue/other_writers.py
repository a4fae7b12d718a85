"""`tensorboardX`, `torch.utils.tensorboard` and `tensorboard_logger`, on our writer."""

from ..engine.rows import Row
from . import SHIMS

TORCH_WRITER = "torch.utils.tensorboard"

_WRITER_PATHS = ("SummaryWriter", "FileWriter", "writer.SummaryWriter", "writer.FileWriter")
_SUMMARIES = f"{SHIMS}.writer_summaries"
_PROTOS = f"{SHIMS}.protos:modules()"
_LOGGER_NAMES = ("Logger", "configure", "unconfigure", "log_value", "log_histogram", "log_images")

ROWS = [
    *(
        Row(f"{root}.{path}", stand_in=f"{SHIMS}.writers:{path.rpartition('.')[2]}")
        for root in ("tensorboardX", TORCH_WRITER)
        for path in _WRITER_PATHS
    ),
    Row(f"{TORCH_WRITER}.summary.hparams", stand_in=f"{_SUMMARIES}:hparams"),
    *(
        Row(f"tensorboardX.summary.{name}", stand_in=f"{_SUMMARIES}:{name}")
        for name in ("hparams", "scalar", "histogram", "image")
    ),
    Row("tensorboardX.summary.Summary", stand_in=f"{_PROTOS}.summary_pb2.Summary"),
    Row("tensorboardX.__version__", stand_in=f"{SHIMS}.libraries.writers:VERSION"),
    *(
        Row(f"tensorboardX.proto.{name}", stand_in=f"{_PROTOS}.{name}")
        for name in ("event_pb2", "summary_pb2", "tensor_pb2", "tensor_shape_pb2")
    ),
    *(
        Row(f"tensorboard_logger.{name}", stand_in=f"{SHIMS}.tensorboard_logger:{name}")
        for name in _LOGGER_NAMES
    ),
]
