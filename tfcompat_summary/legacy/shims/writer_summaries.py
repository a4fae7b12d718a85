"""The `summary` module of tensorboardX and torch, whose functions return Summary messages."""

import io
from typing import Any, Mapping, Optional, Sequence, Tuple

from ...encoders import audio as sounds
from ...encoders import custom_scalars as layouts
from ...encoders import histogram as histograms
from ...encoders import hparams as hyperparameters
from ...encoders import image as images
from ...encoders import mesh as meshes
from ...encoders import pr_curve as pr_curves
from ...encoders import scalar as scalars
from ...encoders import text as texts
from ...encoders.value import Value, metadata, summary_entry
from ...environment.optional import require
from ...errors import WarnOnce
from ...values import Array, check_tag
from ...wire import proto
from ...wire.fields import (
    Experiment,
    HParamInfo,
    HParamsPluginData,
    MetricInfo,
    MetricName,
    SessionEndInfo,
)
from . import protos

_SUCCESS = 1  # a session's status
_STRING, _BOOL, _NUMBER = 1, 2, 3  # the types of hyperparameters

_warn = WarnOnce()


def scalar(
    name: str,
    scalar: Any,
    display_name: str = "",
    summary_description: str = "",
    collections: Any = None,
) -> Any:
    tag = check_tag(name)
    return _message(scalars.encode(tag, scalar, _warn, display_name, summary_description))


def histogram(name: str, values: Any, bins: Any, max_bins: Optional[int] = None) -> Any:
    return _message(histograms.encode(check_tag(name), values, _warn, bins, max_bins))


def histogram_raw(
    name: str,
    min: float,
    max: float,
    num: float,
    sum: float,
    sum_squares: float,
    bucket_limits: Any,
    bucket_counts: Any,
) -> Any:
    statistics = min, max, num, sum, sum_squares
    value = histograms.encode_raw(check_tag(name), statistics, bucket_limits, bucket_counts)
    return _message(value)


def make_histogram(values: Any, bins: Any, max_bins: Optional[int] = None) -> Any:
    return histogram("make_histogram", values, bins, max_bins).value[0].histo


def image(tag: str, tensor: Any, rescale: float = 1, dataformats: Optional[str] = None) -> Any:
    tag = check_tag(tag)
    if rescale == 1:
        return _message(images.encode(tag, tensor, dataformats, _warn))
    return _message(images.encode_with_boxes(tag, tensor, [], None, rescale, dataformats, _warn))


def image_boxes(
    tag: str,
    tensor_image: Any,
    tensor_boxes: Any,
    rescale: float = 1,
    dataformats: Optional[str] = None,
    labels: Optional[Sequence[Any]] = None,
) -> Any:
    arguments = tensor_image, tensor_boxes, labels, rescale, dataformats
    return _message(images.encode_with_boxes(check_tag(tag), *arguments, _warn))


def make_image(
    tensor: Any, rescale: float = 1, rois: Any = None, labels: Optional[Sequence[Any]] = None
) -> Any:
    if rois is None:
        return image("make_image", tensor, rescale, "HWC").value[0].image
    return image_boxes("make_image", tensor, rois, rescale, "HWC", labels).value[0].image


def draw_boxes(disp_image: Any, boxes: Any, labels: Optional[Sequence[Any]] = None) -> Any:
    """Draw on a Pillow image, and return it."""
    drawn = make_image(disp_image, rois=boxes, labels=labels).encoded_image_string
    disp_image.paste(require("PIL.Image").open(io.BytesIO(drawn)))
    return disp_image


def video(tag: str, tensor: Any, fps: float = 4, dataformats: Optional[str] = None) -> Any:
    return _message(images.encode_video(check_tag(tag), tensor, fps, dataformats, _warn))


def make_video(tensor: Any, fps: float) -> Any:
    return video("make_video", tensor, fps, "THWC").value[0].image


def audio(tag: str, tensor: Any, sample_rate: float = 44100) -> Any:
    return _message(sounds.encode(check_tag(tag), tensor, sample_rate, _warn))


def text(tag: str, text: str) -> Any:
    return _message(texts.encode(f"{check_tag(tag)}/text_summary", [text]))


def custom_scalars(layout: Mapping[str, Mapping[str, Any]]) -> Any:
    return _message(layouts.encode(layouts.merge({}, layout)))


def pr_curve(
    tag: str, labels: Any, predictions: Any, num_thresholds: int = 127, weights: Any = None
) -> Any:
    arguments = labels, predictions, num_thresholds, weights
    return _message(pr_curves.encode(check_tag(tag), *arguments, _warn))


def pr_curve_raw(
    tag: str,
    tp: Any,
    fp: Any,
    tn: Any,
    fn: Any,
    precision: Any,
    recall: Any,
    num_thresholds: int = 127,
    weights: Any = None,
) -> Any:
    return _message(pr_curves.from_columns(check_tag(tag), (tp, fp, tn, fn, precision, recall)))


def compute_curve(
    labels: Any, predictions: Any, num_thresholds: Optional[int] = None, weights: Any = None
) -> Array:
    rows = pr_curves.compute("compute_curve", labels, predictions, num_thresholds, weights, _warn)
    return require("numpy").stack(rows)


def mesh(
    tag: str,
    vertices: Any,
    colors: Any,
    faces: Any,
    config_dict: Optional[Mapping[str, Any]] = None,
) -> Any:
    return _message(*meshes.encode(check_tag(tag), vertices, colors, faces, config_dict))


def hparams(
    hparam_dict: Mapping[str, Any],
    metric_dict: Mapping[str, Any],
    hparam_domain_discrete: Any = None,
) -> Tuple[Any, ...]:
    """The Summary messages of the experiment, of the session's start and of its end."""
    flat = hyperparameters.flatten(hparam_dict)
    experiment = b""
    for name, value in flat.items():
        if value is not None:
            kind = (
                _STRING if isinstance(value, str) else _BOOL if isinstance(value, bool) else _NUMBER
            )
            info = proto.string(HParamInfo.NAME, name) + proto.integer(HParamInfo.TYPE, kind)
            experiment += proto.nested(Experiment.HPARAM_INFOS, info)
    for tag in metric_dict:
        info = proto.nested(MetricInfo.NAME, proto.string(MetricName.TAG, tag))
        experiment += proto.nested(Experiment.METRIC_INFOS, info)
    end = proto.integer(SessionEndInfo.STATUS, _SUCCESS)
    values = (
        _record("experiment", HParamsPluginData.EXPERIMENT, experiment),
        hyperparameters.encode(flat),
        _record("session_end_info", HParamsPluginData.SESSION_END_INFO, end),
    )
    return tuple(map(_message, values))


def _message(*values: Value) -> Any:
    entries = b"".join(summary_entry(value.tag, value.content) for value in values)
    return protos.modules().summary_pb2.Summary.FromString(entries)


def _record(name: str, field: int, content: bytes) -> Value:
    info = metadata("hparams", proto.nested(field, content))
    return Value(f"_hparams_/{name}", hyperparameters.KIND, info)
