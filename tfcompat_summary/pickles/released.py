"""Turns the states that earlier releases pickled into today's, which hold only plain values.

Those states hold objects of internal classes. Each arrives with the attributes of its day,
whatever its class has become, so only `vars` is used on it. Today's states pass unchanged.
"""

import importlib
from typing import Any, Dict, NamedTuple, Optional

from . import without

_Dict = Dict[str, Any]


class Attributes:
    """Takes the attributes of an object whose class is gone."""


class State:
    """Takes the state of an object whose class is gone, and had a `__getstate__`."""

    def __setstate__(self, state: Any) -> None:
        self.state = state


class Destination(NamedTuple):
    """Where a writer of the first release wrote."""

    path: str
    backend: str
    suffix: str
    writer_id: str


def module(name: str) -> Any:
    """The second release pickled a patched module, such as `tf`, as a call of this function."""
    return importlib.import_module(name)


def writer(state: Any) -> _Dict:
    if isinstance(state, tuple):
        return _first_writer(*state)
    return _second_writer(state) if isinstance(state["_run_writer"], tuple) else dict(state)


def _first_writer(attributes: _Dict, ledger: Any, destination: Optional[Destination]) -> _Dict:
    from urllib.parse import unquote

    run = {"options": None, "tags": _tags(ledger), "writer_id": ""}
    if destination is not None:
        # The sub-runs' files do not bear the writer's id, so they would be purged a second time.
        options = dict(attributes["_inherited_options"], backend=destination.backend)
        run.update(options=dict(options, purge_step=None), writer_id=destination.writer_id)
    children = vars(attributes["_sub_runs"])["writers"] if "_sub_runs" in attributes else {}
    tags = {unquote(folder): _tags(child.state[1]) for folder, child in children.items()}
    return {
        "_charts": {},
        **without(attributes, "_default_step", "_default_time", "_hparams", "_inherited_options"),
        "_run_writer": {"logdir": destination.path if destination else attributes["logdir"], **run},
        "_sub_runs": {"hparam_sets": {}, "tags": tags},  # The run's files tell its hyperparameters.
    }


def _second_writer(state: _Dict) -> _Dict:
    logdir, options, tags, writer_id = state["_run_writer"]
    sub_runs = vars(state["_sub_runs"])
    return {
        **state,
        "_run_writer": {
            "logdir": logdir,
            "options": options and options._asdict(),
            "tags": _tags(tags),
            "writer_id": writer_id,
        },
        "_sub_runs": {
            "hparam_sets": sub_runs["hparam_sets"],
            "tags": {name: _tags(registry) for name, registry in sub_runs["_tags"].items()},
        },
    }


def _tags(registry: Any) -> _Dict:
    return {"steps": vars(registry)["steps"], "kinds": vars(registry)["_kinds"]}


def acme_logger(state: _Dict) -> _Dict:
    if "_keys" not in state:
        return state
    return {**without(state, "_keys"), "_renamed": vars(state["_keys"])["_renamed"]}


def agent_summaries(state: _Dict) -> _Dict:
    if "_pace" not in state:
        return state
    pace = vars(state["_pace"])
    return {**without(state, "_pace"), **without(pace, "_last"), "_last_written": pace["_last"]}


def fsrl_logger(state: _Dict) -> _Dict:
    if "_counters" not in state:
        return state
    return {**state, "log_data": {key: vars(each) for key, each in state["log_data"].items()}}


def keras_callback(state: _Dict) -> _Dict:
    if "_batches" not in state:
        return state
    folder, writers = state["log_dir"], dict(state["_writers"])
    if "validation" in writers:
        writers["val"] = writers.pop("validation")
    return {
        **without(state, "_batches", "_batches_before_epoch", "_batch_began", "_epoch_began"),
        "_global_train_batch": state["_batches"],
        "_writers": writers,
        "_log_write_dir": folder,
        "_train_dir": f"{folder}/train",
        "_val_dir": f"{folder}/validation",
    }


def logger(state: _Dict) -> _Dict:
    return {"_item_counts": {}, **without(state, "_begin", "_ending", "_suffix")}


def tensorboard_format(state: _Dict) -> _Dict:
    return {"step_key": None, **without(state, "_mark")}
