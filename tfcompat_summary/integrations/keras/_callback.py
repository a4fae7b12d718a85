"""The callback, which decides what is written at each of Keras's hooks."""

import math
import os
import time
from typing import Any, Dict, Mapping, Optional, Union

from ...encoders import tensor
from ...encoders.value import Value, metadata
from ...errors import describe, warn
from ...graphs.symbolic import must_defer
from ...pickles import pickled_as, released
from ...system import paths
from ...values import to_number
from ...writer import run_writer_of
from . import _weights
from ._writers import Writers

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
    validation_data: Any = None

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
class TensorBoard(_Hooks, Writers):
    """Writes the runs `train` and `validation` under `log_dir`, with the tags of Keras's own.

    In a distributed run, only rank 0 writes. Its private members are named as those of Keras's
    callback are, because subclasses use and override them.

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

    _is_fitting = _batch_is_counted = False
    _global_train_batch = _global_test_batch = _previous_epoch_iterations = 0
    _epoch_start_time = _batch_start_time = 0.0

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
        super().__init__()

    def __setstate__(self, state: Dict[str, Any]) -> None:
        vars(self).update(released.keras_callback(state))

    def set_model(self, model: Any) -> None:
        """Keras calls this before it fits, evaluates or predicts."""
        self.model = model
        self._choose_folders()
        self._train_step = getattr(model, "_train_counter", 0)  # Only Keras 2 has these counters.
        self._val_step = getattr(model, "_test_counter", 0)
        if isinstance(self.embeddings_metadata, Mapping):
            layers = {layer.name for layer in _weights.embedding_layers(model)}
            unknown = sorted(self.embeddings_metadata.keys() - layers)
            if unknown:
                raise ValueError(f"embeddings_metadata: the model has no Embedding named {unknown}")

    def on_train_begin(self, logs: Logs = None) -> None:
        """Open the run `train`, and write the model's layers."""
        self._is_fitting = True
        self._global_train_batch = 0
        self._train_writer.flush()  # A bad folder fails before the training, not after an epoch.
        if self.write_graph:
            self._write_keras_model_summary()

    def on_train_end(self, logs: Logs = None) -> None:
        """Release the files."""
        self._is_fitting = False
        self._close_writers()

    def on_epoch_begin(self, epoch: int, logs: Logs = None) -> None:
        """Start the epoch's clock."""
        self._epoch_start_time = time.time()
        self._previous_epoch_iterations = self._iterations()

    def on_epoch_end(self, epoch: int, logs: Logs = None) -> None:
        """Write the `epoch_` metrics, and the weights if they are due."""
        self._log_epoch_metrics(epoch, logs)
        if self.histogram_freq and epoch % self.histogram_freq == 0:
            self._log_weights(epoch)
        if self.embeddings_freq and epoch % self.embeddings_freq == 0:
            self._log_embeddings(epoch)

    def on_train_batch_begin(self, batch: int, logs: Logs = None) -> None:
        """Count the batch, and start its clock."""
        self._global_train_batch += 1
        self._batch_is_counted = True
        self._batch_start_time = time.time()

    def on_train_batch_end(self, batch: int, logs: Logs = None) -> None:
        """Write the `batch_` metrics if they are due."""
        if not self._batch_is_counted:  # A loop written by hand may call only this hook.
            self._global_train_batch += 1
        self._batch_is_counted = False
        if self.update_freq != "epoch" and self._global_train_batch % self.update_freq == 0:
            self._log_batch_metrics(logs)

    # Before Keras 2.3, only these are called.
    on_batch_begin = on_train_batch_begin
    on_batch_end = on_train_batch_end

    def on_test_batch_begin(self, batch: int, logs: Logs = None) -> None:
        """Count the batch."""
        self._global_test_batch += 1

    def on_test_end(self, logs: Logs = None) -> None:
        """Write the `evaluation_` metrics, against the optimizer's steps."""
        if logs:
            metrics = {f"evaluation_{name}_vs_iterations": value for name, value in logs.items()}
            self._val_writer.log(metrics, self._iterations())
        if not self._is_fitting:
            self._close_writers()

    def _write_keras_model_summary(self) -> None:
        if not (getattr(self.model, "inputs", None) or type(self.model).__name__ == "Sequential"):
            return
        try:
            layers = self.model.to_json().encode()
        except Exception as error:  # A custom layer may lack `get_config`.
            warn(f"write_graph: the model cannot describe its layers ({describe(error)})")
            return
        content = tensor.of_strings([layers], ()) + metadata("graph_keras_model", b"1")
        run_writer_of(self._train_writer).write_values(
            [Value("keras", tensor.KIND, content)], step=0, wall_time=None
        )

    def _log_batch_metrics(self, logs: Logs) -> None:
        metrics = {name: value for name, value in (logs or {}).items() if name not in _NOT_METRICS}
        if self.write_steps_per_second:
            metrics["steps_per_second"] = _per_second(1, since=self._batch_start_time)
        row = {f"batch_{name}": value for name, value in metrics.items()}
        self._train_writer.log(row, self._global_train_batch)

    def _log_epoch_metrics(self, epoch: int, logs: Logs) -> None:
        given = (logs or {}).items()
        train = self._collect_learning_rate({k: v for k, v in given if not k.startswith("val_")})
        if self.write_steps_per_second:
            train["steps_per_second"] = self._compute_steps_per_second()
        self._train_writer.log({f"epoch_{name}": value for name, value in train.items()}, epoch)
        validation = {f"epoch_{k[4:]}": v for k, v in given if k.startswith("val_")}
        if validation:
            self._val_writer.log(validation, epoch)

    def _collect_learning_rate(self, logs: Mapping[str, Any]) -> Dict[str, Any]:
        return {**logs, **self._learning_rate()}

    def _compute_steps_per_second(self) -> float:
        steps = self._iterations() - self._previous_epoch_iterations
        return _per_second(steps, since=self._epoch_start_time)

    def _log_weights(self, epoch: int) -> None:
        _weights.write_weights(self._train_writer, self.model, epoch, self.write_images)

    def _log_weight_as_image(self, weight: Any, weight_name: str, epoch: int) -> None:
        _weights.write_images(self._train_writer, weight_name, weight, epoch)

    def _log_embeddings(self, epoch: int) -> None:
        for layer in _weights.embedding_layers(self.model):
            _weights.write_embedding(self._train_writer, layer, self._labels_path(layer), epoch)

    def _wants_batches(self) -> bool:
        is_subclass = type(self) is not TensorBoard
        return is_subclass or self.update_freq != "epoch"

    def _iterations(self) -> int:
        """The optimizer's count of steps, or in a TF 1 graph our own."""
        count = getattr(getattr(self.model, "optimizer", None), "iterations", None)
        if count is None or must_defer(count, step=0):
            return self._global_train_batch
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
        if rate is None or must_defer(rate, step=0):
            return {}
        return {"learning_rate": rate}

    def _labels_path(self, layer: Any) -> Optional[str]:
        given = self.embeddings_metadata
        path = given.get(layer.name) if isinstance(given, Mapping) else given
        return None if path is None else os.path.join(self.log_dir, path)


def _per_second(count: int, since: float) -> float:
    """Keras's clock is `time.time`, which may stand still or be set back."""
    seconds = time.time() - since
    return count / seconds if seconds > 0 else math.nan
