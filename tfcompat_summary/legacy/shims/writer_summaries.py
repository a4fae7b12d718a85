"""The `summary` module of tensorboardX and torch, whose functions return Summary messages."""

from typing import Any, Mapping, Optional, Tuple

from ...encoders import histogram as histograms
from ...encoders import hparams as hyperparameters
from ...encoders import image as images
from ...encoders import scalar as scalars
from ...encoders.value import Value, metadata, summary_entry
from ...errors import WarnOnce
from ...values import check_tag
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


def image(tag: str, tensor: Any, rescale: float = 1, dataformats: Optional[str] = None) -> Any:
    tag = check_tag(tag)
    if rescale == 1:
        return _message(images.encode(tag, tensor, dataformats, _warn))
    return _message(images.encode_with_boxes(tag, tensor, [], None, rescale, dataformats, _warn))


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


def _message(value: Value) -> Any:
    return protos.modules().summary_pb2.Summary.FromString(summary_entry(value.tag, value.content))


def _record(name: str, field: int, content: bytes) -> Value:
    info = metadata("hparams", proto.nested(field, content))
    return Value(f"_hparams_/{name}", hyperparameters.KIND, info)
