"""The logger under a real mpiexec."""

import json
import os
import shutil
import subprocess
import sys

import judge
import pytest
from helpers import example, needs, warning_lines

pytestmark = needs("mpi4py")

PROGRAM = """
import os
import numpy as np
from mpi4py import MPI
from tfcompat_summary import SummaryWriter, logger

comm = MPI.COMM_WORLD
rank = comm.rank
SummaryWriter("each", ranks="each").add_scalar("rank", rank)

logger.configure("run", comm=comm)
for _ in range([1, 2, 5][rank]):
    logger.logkv_mean("weighted", 8 * rank)
    logger.logkv_mean("vector", [rank, 1])
logger.logkvs({"plain": rank, f"only{rank}": rank, "same": 2**60 + 1, "env": "Pong"})
logger.logkvs({"nested": {"x": rank, f"y{rank}": 1}, "gap": rank or None, "host": f"h{rank}"})
logger.logkv("typed", [np.float32(1), np.int16(2), "6"][rank])
logger.dumpkvs()

if rank == 2:
    logger.logkv("late", np.float16(3))
logger.dumpkvs()

logger.set_comm(None)
logger.logkv("plain", rank)
logger.dumpkvs()
logger.set_comm(comm)
logger.logkv("plain", rank)
logger.dumpkvs()

for variable in ("PMI_RANK", "OMPI_COMM_WORLD_RANK"):
    os.environ.pop(variable, None)
logger.configure("unknown-launcher", ["json"], comm)
logger.logkv("x", rank)
logger.dumpkvs()
"""


def mpiexec(count, program, cwd, **env):
    search = os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])
    done = subprocess.run(
        [shutil.which("mpiexec", path=search), "-n", str(count), sys.executable, str(program)],
        cwd=str(cwd),
        env={**os.environ, "HYDRA_IFACE": "lo", "UCX_TLS": "self,sm", "FI_PROVIDER": "shm", **env},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        timeout=120,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    folder = tmp_path_factory.mktemp("mpi")
    (folder / "program.py").write_text(PROGRAM)
    return folder, mpiexec(3, "program.py", folder, OPENAI_LOG_FORMAT="json,tensorboard")


def rows(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def test_the_mean_is_weighted_by_counts_over_the_ranks_that_have_the_key(played):
    assert rows(played[0] / "run/progress.json")[0] == {
        "weighted": 12,
        "vector": [1.5, 1],
        "plain": 1,
        **{f"only{rank}": rank for rank in range(3)},
        "same": 2**60 + 1,
        "env": "Pong",
        "nested": {"x": 1, "y0": 1, "y1": 1, "y2": 1},
        "gap": 1.5,
        "host": "h0",
        "typed": 3,
    }
    assert judge.scalars(played[0] / "run/tb")["weighted"] == [(1, 12)]


def test_only_values_without_a_mean_are_warned_of(played):
    (line,) = warning_lines(played[1])
    assert "'host'" in line


def test_a_row_of_one_rank_alone_and_set_comm(played):
    assert rows(played[0] / "run/progress.json")[1:] == [{"late": 3}, {"plain": 0}, {"plain": 1}]


def test_file_names_are_those_of_baselines(played):
    names = ["log-rank001.txt", "log-rank002.txt", "progress.json", "tb"]
    assert sorted(os.listdir(played[0] / "run")) == names
    assert "| only2 " in (played[0] / "run/log-rank002.txt").read_text()


def test_the_communicator_tells_the_rank_if_the_launcher_does_not(played):
    folder = played[0] / "unknown-launcher"
    assert rows(folder / "progress.json") == [{"x": 1}]
    assert rows(folder / "progress-rank002.json") == [{"x": 2}]


def test_the_writer_finds_its_rank(played):
    for rank in range(3):
        assert judge.scalars(played[0] / f"each/rank00{rank}") == {"rank": [(0, rank)]}


def test_example(tmp_path):
    assert warning_lines(mpiexec(4, example("mpi_average.py"), tmp_path)) == []
    rewards = [(update + 1, 10 * update + 2) for update in range(5)]
    assert judge.scalars(tmp_path / "runs/mpi/tb")["reward"] == rewards
