"""The layout of the Custom Scalars dashboard."""

from typing import Any, Dict, Mapping

from ..wire import fields, proto
from ..wire.fields import Category, Chart, Series
from . import tensor
from .value import Value, metadata, refusal

KIND = "custom_scalars"
TAG = "custom_scalars__config__"

Charts = Dict[str, Dict[object, bytes]]  # The encoded charts, by category and title.


def merge(charts: Charts, layout: Mapping[str, Mapping[str, Any]]) -> Charts:
    """`charts` with those of `layout` added. TensorBoard shows only a run's last layout."""
    merged = {category: dict(by_title) for category, by_title in charts.items()}
    try:
        for category, by_title in layout.items():
            for title, (style, tags) in by_title.items():
                chart = proto.string(Chart.TITLE, str(title)) + _content(str(title), style, tags)
                # A chart replaces an earlier one with its title, unless it is untitled.
                key = chart if title == "untitled" else str(title)
                merged.setdefault(str(category), {})[key] = chart
    except (AttributeError, TypeError, ValueError) as error:
        form = "{category: {title: [style, tags]}}"
        raise refusal(TAG, f"a layout is {form} ({error})") from None
    return merged


def _content(title: str, style: str, tags: Any) -> bytes:
    tags = [tags] if isinstance(tags, str) else list(tags)
    if style.lower() == "multiline":
        lines = b"".join(proto.string(fields.MultilineChartContent.TAG, tag) for tag in tags)
        return proto.nested(Chart.MULTILINE, lines)
    if style.lower() == "margin" and len(tags) == 3:
        series = b"".join(map(proto.string, (Series.VALUE, Series.LOWER, Series.UPPER), tags))
        return proto.nested(Chart.MARGIN, proto.nested(fields.MarginChartContent.SERIES, series))
    raise ValueError(f"{title!r} must be Multiline, or Margin with a value, lower and upper tag")


def encode(charts: Charts) -> Value:
    layout = b""
    for name, by_title in charts.items():
        content = b"".join(proto.nested(Category.CHART, chart) for chart in by_title.values())
        layout += proto.nested(fields.Layout.CATEGORY, proto.string(Category.TITLE, name) + content)
    return Value(TAG, KIND, tensor.of_strings([layout], ()) + metadata("custom_scalars"))
