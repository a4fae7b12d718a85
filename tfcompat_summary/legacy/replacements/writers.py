"""The writers of tensorboardX and torch, with the tags and steps that those give."""

from typing import Any, Mapping, Tuple

from ... import writer
from ...summaries import hparams as hyperparameters
from ...summaries.value import Value, metadata, summary_entry
from ...wire import proto
from ...wire.fields import (
    Experiment,
    HParamInfo,
    HParamsPluginData,
    MetricInfo,
    MetricName,
    SessionEndInfo,
)
from .. import messages

_SUCCESS = 1  # a session's status
_STRING, _BOOL, _NUMBER = 1, 2, 3  # the types of hyperparameters


class SummaryWriter(writer.SummaryWriter):
    """A call without a step writes at step 0, and text goes under `<tag>/text_summary`."""

    def __init__(self, *arguments: Any, **keywords: Any) -> None:
        super().__init__(*arguments, **keywords)
        writer.run_writer_of(self).default_step = 0

    def __setstate__(self, state: Any) -> None:
        super().__setstate__(state)
        writer.run_writer_of(self).default_step = 0

    def add_text(self, tag: str, *arguments: Any, **keywords: Any) -> Any:
        return super().add_text(f"{tag}/text_summary", *arguments, **keywords)


class FileWriter(SummaryWriter):
    def __init__(
        self,
        logdir: Any = None,
        max_queue: int = 10,
        flush_secs: float = 120,
        filename_suffix: str = "",
        log_dir: Any = None,
    ) -> None:
        super().__init__(logdir, "", None, max_queue, flush_secs, filename_suffix, log_dir=log_dir)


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
    parse = messages.modules().summary_pb2.Summary.FromString
    return tuple(parse(summary_entry(value.tag, value.content)) for value in values)


def _record(name: str, field: int, content: bytes) -> Value:
    info = metadata("hparams", proto.nested(field, content))
    return Value(f"_hparams_/{name}", hyperparameters.KIND, info)
