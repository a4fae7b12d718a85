"""Writes the summaries that the labels of a `summary_spec` ask for."""

import math
import sys
import time
from types import FrameType
from typing import Any, Dict, Mapping, Optional

from ...backends.base import BackendName
from ...environment.optional import imported
from ...environment.quirks import eager_test, not_converted
from ...errors import WarnOnce
from ...graphs.symbolic import must_defer
from ...pickles import pickled_as, released, serve_lost_names, without
from ...values import to_float, to_step
from ...writer import RunWriter, SummaryWriter, run_writer_of
from ...writer.arguments import Scalar
from ...writer.gradients import by_tag, write_gradients
from ._recorder import MetaParameterRecorder


@pickled_as("integrations.tensorforce")
class AgentSummaries:
    """Serves the labels `configuration`, `print_configuration` and `gradients`.

    Make it in an agent's constructor. Other labels are left to the agent's model.

    Args:
        summary_spec: None, or a mapping with `labels`, `directory`, and perhaps `meta_dict`
            and one of `steps` and `seconds`, the least distance between written gradients.
        frame: The constructor's frame; by default the caller's.
        backend: As for SummaryWriter.
    """

    def __init__(
        self,
        summary_spec: Optional[Mapping[str, Any]],
        frame: Optional[FrameType] = None,
        *,
        backend: BackendName = "auto",
    ) -> None:
        spec = {} if summary_spec is None else summary_spec
        if not isinstance(spec, Mapping):
            raise TypeError(f"summary_spec must be a mapping, not {type(spec).__name__}")
        labels = spec.get("labels") or ()
        self.labels = {labels} if isinstance(labels, str) else set(labels)
        writes = self.labels & {"configuration", "gradients"}
        if writes and not spec.get("directory"):
            raise ValueError(f"summary_spec needs a 'directory' for {', '.join(sorted(writes))}")
        given = [key for key in ("steps", "seconds") if spec.get(key) is not None]
        if len(given) > 1:
            raise ValueError("summary_spec takes 'steps' or 'seconds', not both")
        self._by_clock = given == ["seconds"]
        self._distance = to_float(given[0], spec[given[0]]) if given else 0
        self._last_written = -math.inf
        self._warn = WarnOnce()

        self.recorder: Optional[MetaParameterRecorder] = None
        if self.labels & {"configuration", "print_configuration"}:
            self.recorder = MetaParameterRecorder(frame or sys._getframe(1))
            if spec.get("meta_dict") is not None:
                self.recorder.merge_custom(spec["meta_dict"])
            if "print_configuration" in self.labels:
                self.recorder.text_output()
        self.writer = SummaryWriter(spec["directory"], backend=backend) if writes else None
        if self.writer and self.recorder and "configuration" in self.labels:
            self.recorder.write(self.writer)

    @not_converted
    def add_gradients(self, grads_and_vars: object, step: Scalar) -> Any:
        """As `SummaryWriter.add_gradients`, if the label is set and they are due.

        In a graph this returns an op, which does nothing if the label is not set.
        """
        if self.writer is None or "gradients" not in self.labels:
            tf = imported("tensorflow")
            return None if tf is None or eager_test(tf)() else tf.no_op()
        run = run_writer_of(self.writer)
        gradients = by_tag(grads_and_vars, self._warn)
        if must_defer(gradients, step):
            return run.defer("gradients", self._write_if_due, run, gradients, step)
        return self._write_if_due(run, gradients, step)

    def _write_if_due(self, run: RunWriter, gradients: Dict[str, Any], step: Any) -> None:
        step = to_step("gradients", step, self._warn)
        now = time.monotonic() if self._by_clock else step
        # Steps go back when a model is restored.
        if not 0 <= now - self._last_written < self._distance:
            self._last_written = now
            write_gradients(run, gradients, step, wall_time=None)

    def close(self) -> None:
        """Release the event file, if there is one."""
        if self.writer is not None:
            self.writer.close()

    def __getstate__(self) -> Dict[str, Any]:
        return without(vars(self), "_warn")

    def __setstate__(self, state: Dict[str, Any]) -> None:
        vars(self).update(released.agent_summaries(state), _warn=WarnOnce())


serve_lost_names(__name__)
