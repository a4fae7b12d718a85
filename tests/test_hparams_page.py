"""What the HParams page of the real TensorBoard shows, with each loader."""

import json
import math

import board
import pytest
from helpers import needs

from tfcompat_summary import SummaryWriter

pytestmark = [needs("server"), pytest.mark.parametrize("loader", board.LOADERS)]

STATUSES = ["STATUS_UNKNOWN", "STATUS_SUCCESS", "STATUS_FAILURE", "STATUS_RUNNING"]


def table(served):
    """Each row's hyperparameters and metrics, asked for with the filters that the page sends."""
    columns = []
    for info in served.get("plugin/hparams/experiment", request="{}").get("hparamInfos", []):
        if info["type"] == "DATA_TYPE_FLOAT64":
            columns.append({"hparam": info["name"], "filterInterval": info["domainInterval"]})
        else:
            columns.append({"hparam": info["name"], "filterDiscrete": info["domainDiscrete"]})
    request = json.dumps({"allowedStatuses": STATUSES, "colParams": columns, "sliceSize": 100})
    return {
        group["name"]: (
            group["hparams"],
            {x["name"]["tag"]: x["value"] for x in group["metricValues"]},
        )
        for group in served.get("plugin/hparams/session_groups", request=request)["sessionGroups"]
    }


def trial(folder, config, score, **options):
    with SummaryWriter(folder, **options) as writer:
        writer.add_hparams(config, {"score": score})


def test_from_the_run_itself(run, loader):
    trial(run, {"rate": 1}, 0.25)
    trial(run, {"rate": 2}, 0.5, purge_step=0)
    with board.serving(run, loader) as served:
        board.eventually(lambda: table(served), {".": ({"rate": 2}, {"score": 0.5})})


def test_from_the_folder_above(run, loader):
    expected = {}
    for number, depth in enumerate([None, 3, 10, math.inf, math.nan]):
        trial(run / str(number), {"depth": depth, f"own{number}": "x"}, number)
        shown = {"depth": depth} if number in (1, 2) else {}
        expected[str(number)] = ({**shown, f"own{number}": "x"}, {"score": number})
    for rate, name in enumerate(["sweep", "sweep/hparams-2"]):
        trial(run / "sweep", {"rate": rate}, rate)
        expected[name] = ({"rate": rate}, {"score": rate})
    for rate in (7, 8, 9):
        with SummaryWriter(run / "rerun", purge_step=0) as writer:
            writer.add_hparams({"rate": rate})
            writer.add_scalar("loss", rate)
    expected["rerun"] = ({"rate": 9}, {"loss": 9})
    with board.serving(run, loader) as served:
        board.eventually(lambda: table(served), expected)
        infos = served.get("plugin/hparams/experiment", request="{}")["hparamInfos"]
        assert {info["name"]: info["type"] for info in infos}["depth"] == "DATA_TYPE_FLOAT64"
