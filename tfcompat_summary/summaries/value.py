"""What all kinds share: the Summary.Value message and its metadata."""

from typing import Iterable, NamedTuple

from ..wire import event, proto
from ..wire.event import METADATA, TAG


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
    plugin_data = proto.string(1, plugin) + (proto.nested(2, content) if content else b"")
    message = proto.nested(1, plugin_data)
    if display_name:
        message += proto.string(2, display_name)
    if description:
        message += proto.string(3, description)
    return proto.nested(METADATA, message)


def summary_entry(tag: str, content: bytes) -> bytes:
    return proto.nested(1, proto.string(TAG, tag) + content)


def summary_field(values: Iterable[Value]) -> bytes:
    """The content of an Event that holds `values`."""
    entries = [summary_entry(value.tag, value.content) for value in values]
    return proto.nested(event.SUMMARY, b"".join(entries))


def check_size(tag: str, size: int) -> None:
    """Refuse what cannot fit into an event. Encoders ask before their slow part."""
    if size > event.MAX_SIZE:
        raise ValueError(
            f"tag {tag!r}: {size >> 20} MiB in one event is more than "
            f"the limit of {event.MAX_SIZE >> 20} MiB"
        )
