"""The layout of the Custom Scalars dashboard."""

from typing import Any, Dict, Mapping

from ..wire import proto
from . import tensor
from .value import Value, metadata

KIND = "custom_scalars"
TAG = "custom_scalars__config__"

Charts = Dict[str, Dict[object, bytes]]  # by category and title, encoded


def merge(charts: Charts, layout: Mapping[str, Mapping[str, Any]]) -> Charts:
    """`charts` with those of `layout` added. TensorBoard shows only a run's last layout."""
    merged = {category: dict(each) for category, each in charts.items()}
    try:
        for category, each in layout.items():
            for title, (style, tags) in each.items():
                chart = _chart(str(title), style, tags)
                key = chart if title == "untitled" else str(title)  # Only a real title replaces.
                merged.setdefault(str(category), {})[key] = chart
    except (AttributeError, TypeError, ValueError) as error:
        raise ValueError(
            f"tag {TAG!r}: a layout is {{category: {{title: [style, tags]}}}} ({error})"
        ) from None
    return merged


def _chart(title: str, style: str, tags: Any) -> bytes:
    tags = [tags] if isinstance(tags, str) else list(tags)
    if style.lower() == "multiline":
        content = proto.nested(2, b"".join(proto.string(1, tag) for tag in tags))
    elif style.lower() == "margin" and len(tags) == 3:
        series = b"".join(proto.string(field, tag) for field, tag in enumerate(tags, start=1))
        content = proto.nested(3, proto.nested(1, series))
    else:
        raise ValueError(
            f"{title!r} must be Multiline, or Margin with a value, lower and upper tag"
        )
    return proto.string(1, title) + content


def encode(charts: Charts) -> Value:
    layout = b"".join(
        proto.nested(2, proto.string(1, name) + b"".join(proto.nested(2, c) for c in each.values()))
        for name, each in charts.items()
    )
    return Value(TAG, KIND, tensor.of_strings([layout], ()) + metadata("custom_scalars"))
