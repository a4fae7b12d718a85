"""What all kinds share: the Summary.Value message and its metadata."""

from typing import Iterable, NamedTuple

from ..wire import event, fields, proto
from ..wire.fields import PluginData, SummaryMetadata


class Value(NamedTuple):
    """One encoded summary. The tag stays apart, as the writer may have to change it."""

    tag: str
    kind: str
    content: bytes


def metadata(
    plugin: str, content: bytes = b"", display_name: str = "", description: str = ""
) -> bytes:
    """The field that tells TensorBoard which dashboard a value belongs to.

    TensorBoard needs it only on a tag's first value in a file. It goes on every value,
    because any of them may turn out to be the first in a new file.
    """
    plugin_data = proto.string(PluginData.PLUGIN_NAME, plugin)
    plugin_data += proto.nested(PluginData.CONTENT, content) if content else b""
    message = proto.nested(SummaryMetadata.PLUGIN_DATA, plugin_data)
    if display_name:
        message += proto.string(SummaryMetadata.DISPLAY_NAME, display_name)
    if description:
        message += proto.string(SummaryMetadata.SUMMARY_DESCRIPTION, description)
    return proto.nested(fields.Value.METADATA, message)


def summary_entry(tag: str, content: bytes) -> bytes:
    return proto.nested(fields.Summary.VALUE, proto.string(fields.Value.TAG, tag) + content)


def summary_field(values: Iterable[Value]) -> bytes:
    """The content of an Event that holds `values`."""
    entries = [summary_entry(value.tag, value.content) for value in values]
    return proto.nested(fields.Event.SUMMARY, b"".join(entries))


def refusal(tag: str, cause: str) -> ValueError:
    """The error for a value that cannot be stored, which names its tag."""
    return ValueError(f"tag {tag!r}: {cause}")


def check_size(tag: str, size: int) -> None:
    """Refuse what cannot fit into an event. Encoders call this before their slow part."""
    if size > event.MAX_SIZE:
        limit = event.MAX_SIZE >> 20
        raise refusal(tag, f"{size >> 20} MiB in one event is more than the limit of {limit} MiB")
