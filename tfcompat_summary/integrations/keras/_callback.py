"""The callback, which decides what is written at each of Keras's hooks."""

import os
import time
from typing import Any, Dict, Mapping, Optional, Union

from ...encoders import tensor
from ...encoders.value import Value, metadata
from ...errors import describe, warn
from ...graphs.symbolic import must_defer
from ...pickles import pickled_as
from ...system import paths
from ...values import to_number
from ...writer import SummaryWriter, run_writer_of
from . import _weights

Logs = Optional[Mapping[str, Any]]

_OLD_ARGUMENTS = {"batch_size", "embeddings_data", "embeddings_layer_names", "write_grads"}
_NOT_METRICS = ("batch", "size")  # Up to TensorFlow 2.1, a batch's logs hold these.


class _Hooks:
    """What Keras asks of every callback.

    Inheriting from Keras's class would tie the callback to one Keras, and a program may have three:
    `keras`, `tf.keras` and `tf_keras`. None of them checks a callback's class.
    """

    model: Any = None
    params: Any = None

    def set_params(self, params: Mapping[str, Any]) -> None:
        """Keras calls this with the numbers of epochs and steps."""
        self.params = params

    def _at_phase(self, logs: Logs = None) -> None:
        """A hook that does nothing, for subclasses to override."""

    def _at_batch(self, batch: int, logs: Logs = None) -> None:
        """A hook that does nothing, for subclasses to override."""

    on_test_begin = on_predict_begin = on_predict_end = _at_phase
    on_test_batch_begin = on_test_batch_end = _at_batch
    on_predict_batch_begin = on_predict_batch_end = _at_batch

    def _wants_batches(self) -> bool:
        """Whether Keras 2 should call the batch hooks, which slow it down."""
        return True

    def _implements_train_batch_hooks(self) -> bool:
        return self._wants_batches()

    _implements_test_batch_hooks = _implements_predict_batch_hooks = _implements_train_batch_hooks


@pickled_as("integrations.keras")
class TensorBoard(_Hooks):
    """Writes the runs `train` and `validation` under `log_dir`, with the tags of Keras's own.

    In a distributed run, only rank 0 writes.

    Args:
        log_dir: A folder or URL.
        histogram_freq: Every so many epochs, write each weight's histogram. 0 means never.
        write_graph: Whether to write the layers of a Sequential or functional model.
        write_images: Whether each histogram comes with an image of the weight.
        write_steps_per_second: Whether to write the speed of training.
        update_freq: "epoch", or "batch" or a number of batches to also write `batch_` metrics.
        profile_batch: Profiling needs Keras's own callback, so this only gives a warning.
        embeddings_freq: Every so many epochs, write each Embedding layer for the projector.
        embeddings_metadata: A file of labels in `log_dir`, or one for each layer's name.
        **old_arguments: Those that Keras has dropped, such as `write_grads`, give a warning.
    """

    def __init__(
        self,
        log_dir: paths.PathLike = "logs",
        histogram_freq: int = 0,
        write_graph: bool = True,
        write_images: bool = False,
        write_steps_per_second: bool = False,
        update_freq: Union[str, int] = "epoch",
        profile_batch: object = 0,
        embeddings_freq: int = 0,
        embeddings_metadata: Union[paths.PathLike, Mapping[str, paths.PathLike], None] = None,
        **old_arguments: object,
    ) -> None:
        unknown = sorted(old_arguments.keys() - _OLD_ARGUMENTS)
        if unknown:
            raise TypeError(f"TensorBoard has no argument {', '.join(unknown)}")
        if update_freq not in ("epoch", "batch") and (
            isinstance(update_freq, str) or update_freq < 1
        ):
            raise ValueError(f"update_freq is 'epoch', 'batch' or a count, not {update_freq!r}")
        if profile_batch not in (0, None, "0", (0, 0), [0, 0], "0,0"):
            warn("profile_batch is ignored: only Keras's own callback can profile")
        for name, value in old_arguments.items():
            if value is not None and value is not False:
                warn(f"{name} is ignored, as it has been by Keras's own callback since Keras 2.3")
        self.log_dir = os.fspath(log_dir)
        self.histogram_freq = histogram_freq
        self.write_images = write_images
        self.write_graph = write_graph
        self.write_steps_per_second = write_steps_per_second
        self.update_freq: Any = 1 if update_freq == "batch" else update_freq
        self.embeddings_freq = embeddings_freq
        self.embeddings_metadata = embeddings_metadata
        self._writers: Dict[str, SummaryWriter] = {}
        self._is_fitting = False
        self._batches = self._batches_before_epoch = 0
        self._epoch_began = self._batch_began = 0.0

    def set_model(self, model: Any) -> None:
        """Keras calls this before it fits, evaluates or predicts."""
        self.model = model
        if isinstance(self.embeddings_metadata, Mapping):
            layers = {layer.name for layer in _weights.embedding_layers(model)}
            unknown = sorted(self.embeddings_metadata.keys() - layers)
            if unknown:
                raise ValueError(f"embeddings_metadata: the model has no Embedding named {unknown}")

    def on_train_begin(self, logs: Logs = None) -> None:
        """Write the model's layers."""
        self._is_fitting = True
        self._batches = 0
        writer = self._writer("train")
        is_static = getattr(self.model, "inputs", None) or type(self.model).__name__ == "Sequential"
        if not self.write_graph or not is_static:
            return
        try:
            layers = self.model.to_json().encode()
        except Exception as error:  # A custom layer may lack `get_config`.
            warn(f"write_graph: the model cannot describe its layers ({describe(error)})")
            return
        content = tensor.of_strings([layers], ()) + metadata("graph_keras_model", b"1")
        run_writer_of(writer).write_values(
            [Value("keras", tensor.KIND, content)], step=0, wall_time=None
        )

    def on_train_end(self, logs: Logs = None) -> None:
        """Release the files."""
        self._is_fitting = False
        self._close()

    def on_epoch_begin(self, epoch: int, logs: Logs = None) -> None:
        """Start the epoch's clock."""
        self._epoch_began = time.perf_counter()
        self._batches_before_epoch = self._iterations()

    def on_epoch_end(self, epoch: int, logs: Logs = None) -> None:
        """Write the `epoch_` metrics, and the weights if they are due."""
        metrics = {**(logs or {}), **self._learning_rate()}
        if self.write_steps_per_second:
            seconds = time.perf_counter() - self._epoch_began
            batches = self._iterations() - self._batches_before_epoch
            metrics["steps_per_second"] = batches / seconds
        train = {f"epoch_{k}": v for k, v in metrics.items() if not k.startswith("val_")}
        validation = {f"epoch_{k[4:]}": v for k, v in metrics.items() if k.startswith("val_")}
        writer = self._writer("train")
        writer.log(train, epoch)
        if validation:
            self._writer("validation").log(validation, epoch)
        if self.histogram_freq and epoch % self.histogram_freq == 0:
            _weights.write_weights(writer, self.model, epoch, self.write_images)
        if self.embeddings_freq and epoch % self.embeddings_freq == 0:
            for layer in _weights.embedding_layers(self.model):
                _weights.write_embedding(writer, layer, self._labels_path(layer), epoch)

    def on_train_batch_begin(self, batch: int, logs: Logs = None) -> None:
        """Start the batch's clock."""
        self._batch_began = time.perf_counter()

    def on_train_batch_end(self, batch: int, logs: Logs = None) -> None:
        """Write the `batch_` metrics if they are due."""
        self._batches += 1
        if self.update_freq == "epoch" or self._batches % self.update_freq:
            return
        metrics = {name: value for name, value in (logs or {}).items() if name not in _NOT_METRICS}
        if self.write_steps_per_second:
            metrics["steps_per_second"] = 1 / (time.perf_counter() - self._batch_began)
        self._writer("train").log({f"batch_{k}": v for k, v in metrics.items()}, self._batches)

    # Before Keras 2.3, only these are called.
    on_batch_begin = on_train_batch_begin
    on_batch_end = on_train_batch_end

    def on_test_end(self, logs: Logs = None) -> None:
        """Write the `evaluation_` metrics, against the optimizer's steps."""
        if logs:
            metrics = {f"evaluation_{name}_vs_iterations": value for name, value in logs.items()}
            self._writer("validation").log(metrics, self._iterations())
        if not self._is_fitting:
            self._close()

    def _wants_batches(self) -> bool:
        is_subclass = type(self) is not TensorBoard
        return is_subclass or self.update_freq != "epoch"

    def _writer(self, run: str) -> SummaryWriter:
        if run not in self._writers:
            folder = paths.join(paths.resolve(self.log_dir), run)
            self._writers[run] = SummaryWriter(folder, ranks="chief")
        return self._writers[run]

    def _close(self) -> None:
        while self._writers:
            self._writers.popitem()[1].close()

    def _iterations(self) -> int:
        """The optimizer's count of steps, or in a TF 1 graph our own."""
        count = getattr(getattr(self.model, "optimizer", None), "iterations", None)
        if count is None or must_defer("iterations", count, step=0):
            return self._batches
        return int(to_number("iterations", count))

    def _learning_rate(self) -> Dict[str, Any]:
        optimizer: Any = getattr(self.model, "optimizer", None)
        optimizer = getattr(optimizer, "inner_optimizer", optimizer)
        rate = getattr(optimizer, "learning_rate", None)
        if hasattr(self.model, "stateless_call"):  # Keras 3 always writes it.
            parts = {f"learning_rate_{o.name}": o for o in getattr(optimizer, "optimizers", ())}
            rates = {tag: part.learning_rate for tag, part in parts.items()}
            return rates or {"learning_rate": rate}
        # Keras 2 writes only a schedule, which its newer optimizers hold in `_learning_rate`.
        schedule = getattr(optimizer, "_learning_rate", rate)
        rate = schedule(optimizer.iterations) if callable(schedule) else None
        if rate is None or must_defer("learning_rate", rate, step=0):
            return {}
        return {"learning_rate": rate}

    def _labels_path(self, layer: Any) -> Optional[str]:
        given = self.embeddings_metadata
        path = given.get(layer.name) if isinstance(given, Mapping) else given
        return None if path is None else os.path.join(self.log_dir, path)
