"""A stand-in for the package `tensorboard_logger`."""

from typing import Any, List

from ...pickles import pickled_as
from ...values import to_real_array
from .writers import SummaryWriter

_default: List["Logger"] = []  # This holds the default logger, once it is configured.


@pickled_as("stand_ins.tensorboard_logger")
class Logger:
    def __init__(
        self, logdir: Any, flush_secs: float = 2, is_dummy: bool = False, dummy_time: Any = None
    ) -> None:
        self.logdir = logdir
        self.is_dummy = is_dummy
        self._writer = SummaryWriter(logdir, flush_secs=flush_secs, write_to_disk=not is_dummy)

    def log_value(self, name: str, value: Any, step: Any = None) -> None:
        self._writer.add_scalar(name, value, step)

    def log_histogram(self, name: str, value: Any, step: Any = None) -> None:
        """`value` holds the numbers, or is a tuple of the bins' edges and their counts."""
        if not isinstance(value, tuple):
            self._writer.add_histogram(name, value, step, bins=10)
            return
        edges, counts = (to_real_array(name, part) for part in value)
        self._writer.add_histogram_raw(
            name,
            min=edges.min(),
            max=edges.max(),
            num=counts.sum(),
            sum=0,
            sum_squares=0,
            bucket_limits=edges[1:],
            bucket_counts=counts,
            global_step=step,
        )

    def log_images(self, name: str, images: Any, step: Any = None) -> None:
        """Each image goes under `<name>/<index>`, stretched to full contrast unless it is uint8."""
        for index, image in enumerate(images):
            pixels = to_real_array(name, image)
            if pixels.dtype != "uint8":
                pixels = pixels.astype(float) - pixels.min()
                pixels /= pixels.max() or 1
            self._writer.add_image(f"{name}/{index}", pixels, step)


def configure(logdir: Any, flush_secs: float = 2) -> None:
    if _default:
        raise ValueError("the default logger is configured already; call unconfigure() first")
    _default.append(Logger(logdir, flush_secs))


def unconfigure() -> None:
    _default.clear()


def _logger() -> Logger:
    if not _default:
        raise ValueError("there is no default logger; call tensorboard_logger.configure(logdir)")
    return _default[0]


def log_value(name: str, value: Any, step: Any = None) -> None:
    _logger().log_value(name, value, step)


def log_histogram(name: str, value: Any, step: Any = None) -> None:
    _logger().log_histogram(name, value, step)


def log_images(name: str, images: Any, step: Any = None) -> None:
    _logger().log_images(name, images, step)
