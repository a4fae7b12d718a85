"""What Keras asks of a callback.

Inheriting it would tie the callback to one Keras, and a program may have three: `keras`,
`tf.keras` and `tf_keras`. None of them checks a callback's class.
"""

from typing import Any, Mapping, Optional

Logs = Optional[Mapping[str, Any]]


class Hooks:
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
