"""The calls that write scalars, histograms, text, rows and ready-made messages."""

from sys import modules
from typing import Any, Mapping, Optional, Tuple

from ..environment.quirks import not_converted
from ..graphs.symbolic import must_defer
from ..summaries import histogram, row, scalar, serialized, text
from ..summaries.scalar import PACK_ERRORS, pack_float
from ..values import NUMBER_TYPES, to_float
from .base import BaseWriter

# Past these sizes the caches start afresh, so that endless new tags cannot fill the memory.
_MAX_TEMPLATES = 10_000
_MAX_ROW_TEMPLATES = 64


class BasicCalls(BaseWriter):
    @not_converted
    def add_scalar(
        self,
        tag: str,
        scalar_value: Any,
        global_step: Any = None,
        walltime: Optional[float] = None,
        display_name: str = "",
        summary_description: str = "",
        new_style: bool = False,
        double_precision: bool = False,
    ) -> Any:
        """Write one number, as a float32.

        `new_style` and `double_precision` change nothing: TensorBoard shows both styles
        alike, and its default loader drops double-precision scalars.
        """
        # The first test spares programs without TensorFlow a function call for each point.
        if "tensorflow" in modules and must_defer(tag, scalar_value, global_step):
            rest = global_step, walltime, display_name, summary_description
            return self._defer(BasicCalls.add_scalar, tag, scalar_value, *rest)
        if not (display_name or summary_description):
            number = scalar_value if type(scalar_value) is float else to_float(tag, scalar_value)
            try:
                packed = pack_float(number)
            except PACK_ERRORS:
                pass
            else:
                tags, template = self._templates.get(tag) or self._add_template(tag)
                return self._write(tags, template + packed, global_step, walltime)
        # In torch these two positions hold the flags.
        labels = [x if isinstance(x, str) else "" for x in (display_name, summary_description)]
        value = scalar.encode(tag, scalar_value, self._warn, *labels)
        return self._write_values([value], global_step, walltime)

    def _add_template(self, tag: str) -> Tuple[Tuple[str], bytes]:
        if len(self._templates) >= _MAX_TEMPLATES:
            self._templates.clear()
        stored = self._ledger.claim(tag, scalar.KIND)
        entry = self._templates[tag] = (stored,), scalar.template(stored)
        return entry

    @not_converted
    def add_histogram(
        self,
        tag: str,
        values: Any,
        global_step: Any = None,
        bins: Any = "tensorflow",
        walltime: Optional[float] = None,
        max_bins: Optional[int] = None,
    ) -> Any:
        """Write the distribution of the finite numbers in `values`.

        `bins` is "tensorflow" for TensorFlow's buckets, or anything that `numpy.histogram`
        takes. Neighbouring buckets are joined until at most `max_bins` are left.
        """
        if must_defer(tag, values, global_step):
            rest = global_step, bins, walltime, max_bins
            return self._defer(BasicCalls.add_histogram, tag, values, *rest)
        value = histogram.encode(tag, values, self._warn, bins, max_bins)
        return self._write_values([value], global_step, walltime)

    @not_converted
    def add_text(
        self,
        tag: str,
        text_string: Any,
        global_step: Any = None,
        walltime: Optional[float] = None,
        verbatim: bool = False,
    ) -> Any:
        """Write Markdown, or with `verbatim` plain text: a string, or a list or table of them."""
        if must_defer(tag, text_string, global_step):
            return self._defer(
                BasicCalls.add_text, tag, text_string, global_step, walltime, verbatim
            )
        return self._write_values([text.encode(tag, text_string, verbatim)], global_step, walltime)

    @not_converted
    def log(
        self, values: Mapping[Any, Any], step: Any = None, walltime: Optional[float] = None
    ) -> Any:
        """Write a whole row as one event.

        Numbers become scalars, strings text, and arrays histograms. Nested mappings give
        tags like `eval/acc`, and None is left out. Without a step, the row goes on from
        the furthest of its tags.
        """
        if type(values) is not dict and not isinstance(values, Mapping):
            raise TypeError(f"log takes a mapping of tags to values, not {type(values).__name__}")
        keys = tuple(values)
        only_numbers = NUMBER_TYPES.keys() >= set(map(type, values.values()))
        tensors = 0 if only_numbers else values
        if "tensorflow" in modules and keys and must_defer(keys[0], tensors, step):
            flat = row.flatten(values)
            return self._defer(BasicCalls._log_as, str(keys[0]), flat, step, walltime)
        template = self._row_templates.get(keys) if only_numbers else None
        if template is not None:
            try:
                content = template.fill(values.values())
            except PACK_ERRORS:
                pass
            else:
                return self._write(keys, content, step, walltime)

        encoded = row.encode(row.flatten(values), self._warn)
        if encoded:
            self._write_values(encoded, step, walltime)
            if only_numbers:
                self._add_row_template(keys)
        return None

    def _log_as(self, _: str, values: Mapping[Any, Any], step: Any, walltime: Any) -> None:
        BasicCalls.log(self, values, step, walltime)

    def _add_row_template(self, keys: Tuple[Any, ...]) -> None:
        if all(
            isinstance(key, str) and self._ledger.claim(key, scalar.KIND) == key for key in keys
        ):
            if len(self._row_templates) >= _MAX_ROW_TEMPLATES:
                self._row_templates.clear()
            self._row_templates[keys] = scalar.RowTemplate(keys)

    def add_summary(
        self, summary: Any, global_step: Any = None, walltime: Optional[float] = None
    ) -> None:
        """Write a `Summary` message of any library, its bytes, or an eager tensor of them."""
        parts = serialized.of_summary(summary)
        self._ledger.adopt(parts.tags)
        self._write_sized(parts.tags, parts.content, global_step, walltime)

    def add_event(self, event: Any, step: Any = None, walltime: Optional[float] = None) -> None:
        """Write an `Event` message or its bytes. `step` and `walltime` replace its own."""
        parts = serialized.of_event(event)
        self._ledger.adopt(parts.tags)
        self._write_sized(
            parts.tags,
            parts.content,
            parts.step if step is None else step,
            parts.wall_time if walltime is None else walltime,
        )
