"""`tensorboardX`, `torch.utils.tensorboard` and `tensorboard_logger`, on our writer."""

from ..engine.rows import Row
from . import SHIMS

TORCH_WRITER = "torch.utils.tensorboard"

_CLASSES = ("SummaryWriter", "FileWriter")
_LOGGER_NAMES = ("Logger", "configure", "unconfigure", "log_value", "log_histogram", "log_images")
# Where a package works, `replace_writers` replaces only these names of its.
WRITER_NAMES = {"tensorboardX": _CLASSES, "torch": _CLASSES, "tensorboard_logger": _LOGGER_NAMES}

_WRITER_PATHS = (*_CLASSES, *(f"writer.{name}" for name in _CLASSES))
_SUMMARIES = f"{SHIMS}.writer_summaries"
_HELPERS = f"{SHIMS}.writer_helpers"
_PROTOS = f"{SHIMS}.protos:modules()"
_SUMMARY_FUNCTIONS = (
    *("audio", "compute_curve", "custom_scalars", "draw_boxes", "histogram", "histogram_raw"),
    *("hparams", "image", "image_boxes", "make_histogram", "make_image", "make_video", "mesh"),
    *("pr_curve", "pr_curve_raw", "scalar", "text", "video"),
)
_MESSAGES = {
    "HistogramProto": "summary_pb2",
    "Summary": "summary_pb2",
    "SummaryMetadata": "summary_pb2",
    "TensorProto": "tensor_pb2",
    "TensorShapeProto": "tensor_shape_pb2",
}

ROWS = [
    *(
        Row(f"{root}.{path}", stand_in=f"{SHIMS}.writers:{path.rpartition('.')[2]}")
        for root in ("tensorboardX", TORCH_WRITER)
        for path in _WRITER_PATHS
    ),
    Row(f"{TORCH_WRITER}.summary.hparams", stand_in=f"{_SUMMARIES}:hparams"),
    *(
        Row(f"tensorboardX.summary.{name}", stand_in=f"{_SUMMARIES}:{name}")
        for name in _SUMMARY_FUNCTIONS
    ),
    *(
        Row(f"tensorboardX.summary.{name}", stand_in=f"{_PROTOS}.{module}.{name}")
        for name, module in _MESSAGES.items()
    ),
    Row("tensorboardX.utils.figure_to_image", stand_in=f"{_HELPERS}:figure_to_image"),
    Row(f"{TORCH_WRITER}._utils.figure_to_image", stand_in=f"{_HELPERS}:figure_to_image"),
    Row("tensorboardX.x2num.make_np", stand_in=f"{_HELPERS}:make_np"),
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
