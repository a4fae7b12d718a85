"""An agent's constructor arguments, on the terminal and in the Text tab."""

import sys
from types import FrameType
from typing import Any, Dict, List, Mapping, Optional

from ...encoders import config_tables, text
from ...encoders.config import to_tree
from ...encoders.markdown import literal
from ...encoders.value import summary_field
from ...environment.optional import require
from ...pickles import pickled_as
from ...system.terminal import emit, printable
from ...wire import fields, proto
from ...writer import SummaryWriter
from ...writer.arguments import ArrayLike, Step
from ._frames import constructor_arguments

_MARKDOWN = 0  # This is the `format_type` for TensorBoard. Any other means plain text.


@pickled_as("integrations.tensorforce")
class MetaParameterRecorder:
    """Give it `inspect.currentframe()` in a constructor; `meta_params` then has the arguments.

    The layout arguments of the `convert_` methods (`indent`, `separator`, `count`) are
    accepted from Tensorforce code, and change nothing.

    This class can be assigned to `tensorforce.agents.learning_agent.MetaParameterRecorder`.
    """

    def __init__(self, current_frame: FrameType) -> None:
        name, arguments = constructor_arguments(current_frame)
        self.meta_params: Dict[str, Any] = {"AgentName": name, **arguments}
        self.method_calling = current_frame.f_code.co_name
        if isinstance(arguments.get("summary_spec"), Mapping):
            # The spec is copied, because the agent later puts this recorder into the original.
            spec = self.meta_params["summary_spec"] = dict(arguments["summary_spec"])
            spec.pop("meta_param_recorder_class", None)

    def merge_custom(self, custom_dict: Mapping[str, Any]) -> None:
        """Add entries of your own. If a key is taken, raise ValueError and add none."""
        if not isinstance(custom_dict, Mapping):
            raise TypeError(f"meta_dict must be a mapping, not {type(custom_dict).__name__}")
        taken = [repr(key) for key in custom_dict if str(key) in self.meta_params]
        if taken:
            raise ValueError(f"meta_dict has keys that are recorded already: {', '.join(taken)}")
        spec = self.meta_params.get("summary_spec")
        if isinstance(spec, dict) and spec.get("meta_dict") is custom_dict:
            del spec["meta_dict"]  # Otherwise its entries would be shown twice.
        self.meta_params.update((str(key), value) for key, value in custom_dict.items())

    def text_output(self, format_type: int = 1) -> None:
        """Print each entry, as plain text or, with `format_type=0`, as Markdown."""
        rule = printable(f" {self.meta_params['AgentName']} ").center(79, "=")
        entries = [
            f"    {printable(key)} = {_convert(key, value, format_type)}"
            for key, value in self.meta_params.items()
        ]
        emit(sys.stdout, "\n".join([rule, *entries, rule, ""]))

    def write(self, writer: SummaryWriter, step: Step = 0) -> None:
        """Write each entry to the Text tab, under its key."""
        writer.log(self._markdown(), step)

    def build_metagraph_list(self) -> Any:
        """What `write` writes, as a summary op for `session.run` and `add_summary`.

        It needs no feed, and is in no collection, so `merge_all` does not repeat it.
        """
        values = [text.encode(key, entry) for key, entry in self._markdown().items()]
        summary = proto.ParsedMessage(summary_field(values)).raw(fields.Event.SUMMARY)
        self.summary_merged = require("tensorflow").constant(bytes(summary), name="configuration")
        return self.summary_merged

    def _markdown(self) -> Dict[str, str]:
        return {k: _convert(k, self.meta_params[k], _MARKDOWN) for k in sorted(self.meta_params)}

    def convert_data_to_string(
        self,
        data: object,
        indent: int = 0,
        format_type: int = 0,
        separator: Optional[str] = None,
        eol: Optional[str] = None,
    ) -> str:
        """Any value as Markdown or, with another `format_type` than 0, as one plain line."""
        return _convert("data", data, format_type).replace("\n", eol or "\n")

    convert_dictionary_to_string = convert_data_to_string

    def convert_list_to_string(
        self,
        data: List[Any],
        indent: int = 0,
        format_type: int = 0,
        eol: Optional[str] = None,
        count: bool = True,
    ) -> str:
        """Tensorforce's name for `convert_data_to_string` of this type."""
        return self.convert_data_to_string(data, format_type=format_type, eol=eol)

    def convert_ndarray_to_md(
        self, data: ArrayLike, format_type: int = 0, eol: Optional[str] = None
    ) -> str:
        """Tensorforce's name for `convert_data_to_string` of this type."""
        return self.convert_data_to_string(data, format_type=format_type, eol=eol)


def _convert(key: str, value: Any, format_type: int) -> str:
    node = to_tree(key, {key: value})[key]
    shown = config_tables.show(node)
    if format_type != _MARKDOWN:
        return printable(shown)
    if node and type(node) in (dict, list):
        return config_tables.render(node)
    return literal(shown)
