"""Keras 2.2's TensorBoard callback, on the Callback of whichever Keras there is."""

import functools
import sys
from typing import Any, Dict, Iterator, Mapping, Optional, Set, Tuple

from ...encoders import histogram, row
from ...encoders.value import summary_entry
from ...environment import quirks
from ...environment.optional import imported
from ...errors import WarnOnce, describe, warn
from ...writer import run_writer_of
from .file_writer import FileWriter
from .keras_logs import with_old_logs

_HOOKS = ("on_batch_begin", "on_batch_end", "on_epoch_end")

_warn_once = WarnOnce()


@functools.lru_cache(maxsize=None)
def old_class(callback_class: type) -> Any:
    return type("TensorBoard", (_TensorBoard, callback_class), {"__module__": __name__})


def rebase(cls: Any, new_class: type, old: type) -> Any:
    """Put `old` in the place of `new_class`, among the ancestors of `cls` or as `cls` itself."""
    if cls is new_class:
        return old
    if issubclass(cls, new_class):
        cls.__bases__ = tuple(rebase(base, new_class, old) for base in cls.__bases__)
        _convert_logs_for(cls)
    return cls


def _convert_logs_for(cls: type) -> None:
    for name in set(_HOOKS) & set(vars(cls)):
        setattr(cls, name, with_old_logs(vars(cls)[name]))


class _TensorBoard:
    """Writes each value of `logs` under its own name, into `log_dir` itself."""

    # These are for subclasses that do not call `__init__`.
    model: Any = None  # It also hides Keras 3's read-only property.
    params: Any = None
    validation_data: Any = None
    merged = None
    batch_size = 32
    histogram_freq = 0
    write_graph = True
    update_freq: Any = "epoch"
    samples_seen = samples_seen_at_last_write = 0
    _last_epoch: Optional[Tuple[Mapping[str, Any], Set[str]]] = None

    def __new__(cls, *args: Any, **keywords: Any) -> Any:
        # After `rebase`, a subclass of tf-keras's class would pass its arguments to `object`.
        return object.__new__(cls)

    def __init_subclass__(cls, **keywords: Any) -> None:
        super().__init_subclass__(**keywords)
        _convert_logs_for(cls)

    def __init__(
        self,
        log_dir: Any = "./logs",
        histogram_freq: int = 0,
        batch_size: int = 32,
        write_graph: bool = True,
        write_grads: bool = False,
        write_images: bool = False,
        embeddings_freq: int = 0,
        embeddings_layer_names: Any = None,
        embeddings_metadata: Any = None,
        embeddings_data: Any = None,
        update_freq: Any = "epoch",
        profile_batch: Any = 0,
    ) -> None:
        super().__init__()
        self.log_dir = log_dir
        self.batch_size = batch_size
        self.histogram_freq = histogram_freq
        self.write_graph = write_graph
        self.write_grads = write_grads
        self.write_images = write_images
        self.embeddings_freq = embeddings_freq
        self.embeddings_data = embeddings_data
        self.embeddings_layer_names = embeddings_layer_names
        self.embeddings_metadata = embeddings_metadata or {}
        self.update_freq = 1 if update_freq == "batch" else update_freq
        unsupported = {
            "write_grads": histogram_freq and write_grads,
            "write_images": histogram_freq and write_images,
            "embeddings_freq": embeddings_freq,
            "profile_batch": profile_batch,
        }
        for name in filter(unsupported.get, unsupported):
            warn(f"{log_dir}: the restored TensorBoard callback writes nothing for {name}")

    def set_params(self, params: Mapping[str, Any]) -> None:
        """Add what Keras no longer tells its callbacks."""
        fit = _arguments_of_fit()
        inputs = _flat(fit.get("x"))
        known = {}
        if inputs and hasattr(inputs[0], "shape"):
            known = {"samples": inputs[0].shape[0], "batch_size": fit.get("batch_size") or 32}
        self.params = {**known, **params}
        validation = _flat(fit.get("validation_data"))
        self._last_epoch = ({}, set()) if inputs and validation and not known else None
        if validation and hasattr(validation[0], "shape"):
            self.validation_data = validation

    def set_model(self, model: Any) -> None:
        self.model = model
        self.writer = FileWriter(self.log_dir)
        tf = imported("tensorflow")
        in_graph = tf is not None and not quirks.is_eager_outside_functions()
        if in_graph:
            self.sess = tf.compat.v1.keras.backend.get_session()
            self.merged = tf.compat.v1.summary.merge_all()
        if self.write_graph and in_graph:
            self.writer.add_graph(self.sess.graph)
        elif self.write_graph:
            try:
                self.writer.event_writer.add_graph(model)
            except Exception as error:  # A model that cannot be traced can still be trained.
                warn(f"{self.log_dir}: the model's graph is not written ({describe(error)})")
        run_writer_of(self.writer.event_writer).allow_empty()  # A subclass may use other writers.

    def size_of_batch(self, index: int) -> int:
        """Keras does not say how large a generator's batches are, so `batch_size` counts then."""
        params = self.params or {}
        size = params.get("batch_size") or self.batch_size
        return int(min(size, params["samples"] - index * size) if params.get("samples") else size)

    def late_values(self, logs: Mapping[str, Any]) -> Dict[str, Any]:
        """What later callbacks added to the last epoch's logs, such as ReduceLROnPlateau's `lr`.

        On a generator with validation, Keras 2.2 kept one dict for all epochs, and so wrote them.
        """
        if self._last_epoch is None:
            return {}
        earlier, seen = self._last_epoch
        self._last_epoch = (logs, set(logs))
        late = earlier.keys() - seen - logs.keys()
        return {"lr" if key == "learning_rate" else key: earlier[key] for key in late}

    def on_batch_begin(self, batch: int, logs: Any = None) -> None:
        pass

    @with_old_logs
    def on_batch_end(self, batch: int, logs: Any = None) -> None:
        if self.update_freq != "epoch":
            self._count_samples(logs)

    def _count_samples(self, logs: Mapping[str, Any]) -> None:
        """Write a batch's values if `update_freq` samples have gone by since the last write."""
        due = self.samples_seen_at_last_write + self.update_freq
        total = self.samples_seen = self.samples_seen + logs["size"]
        if total >= due:
            self.samples_seen_at_last_write = total
            self._write_logs(logs, total)

    @with_old_logs
    def on_epoch_end(self, epoch: int, logs: Any = None) -> None:
        if self.histogram_freq and epoch % self.histogram_freq == 0:
            self._write(dict(self._histograms()), epoch, as_histograms=True)
        self._write_logs(logs, epoch if self.update_freq == "epoch" else self.samples_seen)

    def on_train_end(self, logs: Any = None) -> None:
        self.writer.close()

    def _write_logs(self, logs: Mapping[str, Any], index: Any) -> None:
        self._write({tag: x for tag, x in logs.items() if tag not in ("batch", "size")}, index)

    def _write(self, values: Mapping[str, Any], step: Any, as_histograms: bool = False) -> None:
        """It goes through `add_summary`, because a subclass may have put any writer in place."""
        encode = histogram.encode if as_histograms else row.encode_one
        encoded = [encode(tag, value, _warn_once) for tag, value in row.flatten(values).items()]
        if encoded:
            self.writer.add_summary(
                b"".join(summary_entry(v.tag, v.content) for v in encoded), step
            )
            self.writer.flush()

    def _histograms(self) -> Iterator[Tuple[str, Any]]:
        """Each layer's weights, and its output on the validation data if that is arrays."""
        layers = self.model.layers
        for layer in layers:
            for weight, value in zip(layer.weights, layer.get_weights()):
                # Keras 3 leaves the layer out of a weight's name.
                name = weight.name if ":" in weight.name else f"{layer.name}/{weight.name}:0"
                yield name.replace(":", "_"), value
        inputs = getattr(self.model, "inputs", None)
        if self.validation_data and inputs:
            outputs = {f"{layer.name}_out": _flat(layer.output)[0] for layer in layers}
            (model_class, *_) = (c for c in type(self.model).__mro__[::-1] if c.__name__ == "Model")
            probe = model_class(inputs, list(outputs.values()))
            data = self.validation_data[: len(inputs)]
            yield from zip(outputs, _flat(probe.predict(data, self.batch_size, verbose=0)))


def _flat(value: Any) -> Any:
    if isinstance(value, (dict, list, tuple)):
        items = value.values() if isinstance(value, dict) else value
        return [leaf for item in items for leaf in _flat(item)]
    return [] if value is None else [value]


def _arguments_of_fit() -> Dict[str, Any]:
    """The local variables of the `fit` that is calling, after it has split off validation data."""
    frame: Optional[Any] = sys._getframe()
    while frame is not None:
        if frame.f_code.co_name == "fit" and "validation_data" in frame.f_locals:
            variables = dict(frame.f_locals)
            if variables.get("val_x") is not None:
                variables["validation_data"] = variables["val_x"], variables.get("val_y")
            return variables
        frame = frame.f_back
    return {}
