"""Which process writes where, in runs across many."""

import json
import os
import socket
import subprocess
import sys

import judge
import pytest
from helpers import needs, script, warning_lines

from tfcompat_summary import SummaryWriter, logger
from tfcompat_summary.environment import ranks

WORKERS = {"worker": ["a:1", "b:1"], "ps": ["c:1"]}
WITH_CHIEF = {**WORKERS, "chief": ["d:1"]}


def tf_config(cluster, job, index):
    return {"TF_CONFIG": json.dumps({"cluster": cluster, "task": {"type": job, "index": index}})}


@pytest.fixture
def launch(monkeypatch):
    return lambda variables: [monkeypatch.setenv(*item) for item in variables.items()]


@pytest.mark.parametrize(
    "variables, number",
    [
        ({}, 0),
        ({"PMI_RANK": "1"}, 1),
        ({"OMPI_COMM_WORLD_RANK": "2"}, 2),
        ({"PMIX_RANK": "3"}, 3),
        ({"MV2_COMM_WORLD_RANK": "4"}, 4),
        ({"SLURM_PROCID": "5"}, 5),
        ({"RANK": "6", "LOCAL_RANK": "2", "WORLD_SIZE": "8"}, 6),
        ({"LOCAL_RANK": "3", "NODE_RANK": "0", "WORLD_SIZE": "4", "SLURM_PROCID": "0"}, 3),
        ({"LOCAL_RANK": "0", "NODE_RANK": "1", "WORLD_SIZE": "8"}, 4),
        ({"LOCAL_RANK": "1", "NODE_RANK": "2", "WORLD_SIZE": "8", "LOCAL_WORLD_SIZE": "2"}, 5),
        ({"LOCAL_RANK": "1", "WORLD_SIZE": "8", "PMI_RANK": "5"}, 5),
        ({"TPU_WORKER_ID": "2"}, 2),
        ({"JOB_COMPLETION_INDEX": "7"}, 7),
        ({"RANK": "captain", "PMI_RANK": ""}, 0),
        ({"SLURM_PROCID": "0", "OMPI_COMM_WORLD_RANK": "3"}, 3),
        ({"SLURM_PROCID": "1", "RANK": "0", "WORLD_SIZE": "4"}, 0),
        ({**tf_config(WORKERS, "worker", 0), "RANK": "3", "WORLD_SIZE": "4"}, 3),
        ({**tf_config(WORKERS, "worker", 0), "SLURM_PROCID": "2"}, 0),
        ({**tf_config({"chief": ["a:1"]}, "chief", 0), "PMI_RANK": "2"}, 2),
        (tf_config(WORKERS, "worker", 1), 1),
        (tf_config(WORKERS, "ps", 0), 2),
        (tf_config(WITH_CHIEF, "chief", 0), 0),
        (tf_config(WITH_CHIEF, "worker", 0), 1),
        (tf_config({**WORKERS, "master": ["d:1"]}, "worker", "1"), 2),
        (tf_config({"worker": {"3": "a:1"}}, "worker", 3), 3),
        ({"TF_CONFIG": "{}"}, 0),
    ],
)
def test_rank(launch, variables, number):
    launch(variables)
    assert ranks.current() == (number, False)


@pytest.mark.parametrize(
    "variables",
    [
        {"SLURM_PROCID": "one"},
        {"PMI_RANK": "-1"},
        {"TF_CONFIG": "{'task': 1}"},
        {"TF_CONFIG": "[]"},
        tf_config({"worker": "a:1,b:1"}, "worker", 0),
        tf_config(WORKERS, "worker", 2),
    ],
)
def test_a_bad_variable_is_named_and_matters_only_with_ranks(launch, variables, run):
    launch(variables)
    with pytest.raises(ValueError, match=next(iter(variables))):
        SummaryWriter(run, ranks="chief")
    with SummaryWriter(run) as writer:
        writer.add_scalar("x", 1)
    assert judge.scalars(run) == {"x": [(0, 1)]}


def test_an_unknown_option_lists_the_known(run):
    with pytest.raises(ValueError, match=r"'chief', 'each' or None.*'all'"):
        SummaryWriter(run, ranks="all")


def write_as_each_rank(launch, run, **options):
    for rank in (2, 0, 1):
        launch({"SLURM_PROCID": str(rank)})
        with SummaryWriter(run, **options) as writer:
            writer.add_scalar("x", rank, 7)


def test_chief_only(launch, run, backend):
    write_as_each_rank(launch, run, ranks="chief", backend=backend)
    assert len(os.listdir(run)) == 1
    assert judge.scalars(run) == {"x": [(7, 0)]}


def test_one_sub_run_a_rank(launch, run, backend):
    write_as_each_rank(launch, run, ranks="each", backend=backend)
    found = {name: judge.scalars(run / name) for name in os.listdir(run)}
    assert found == {f"rank00{rank}": {"x": [(7, rank)]} for rank in range(3)}


def test_by_default_all_write_into_the_folder(launch, run):
    write_as_each_rank(launch, run)
    assert sorted(judge.scalars(run)["x"]) == [(7, 0), (7, 1), (7, 2)]


def test_a_silent_rank_checks_its_values_and_makes_no_folder(launch, run):
    launch({"PMI_RANK": "1"})
    with SummaryWriter(run, ranks="chief") as writer:
        writer.add_scalars("group", {"a": 1})
        with pytest.raises(TypeError, match="'x'"):
            writer.add_scalar("x", "text")
    assert not run.exists()


@pytest.mark.parametrize("option", ["chief", "each"])
def test_an_evaluator_has_its_own_sub_run(launch, run, option):
    launch(tf_config(WITH_CHIEF, "evaluator", 0))
    with SummaryWriter(run, ranks=option) as writer:
        writer.add_scalar("x", 1)
    assert judge.scalars(run / "evaluator000") == {"x": [(0, 1)]}


def test_the_logger_heeds_only_mpi(launch):
    launch({"SLURM_PROCID": "3", "RANK": "3", "WORLD_SIZE": "4"})
    assert logger.get_rank_without_mpi_import() == 0


@needs("posix", "no-tensorflow")
def test_64_processes_in_one_folder_lose_nothing(tmp_path):
    code = """
        import multiprocessing
        from tfcompat_summary import SummaryWriter, logger

        def work(n):
            together.wait()
            writer = SummaryWriter("events")
            logger.configure("tables", ["csv"])
            together.wait()
            for step in range(10):
                writer.add_scalar(f"p{n}", step)
                logger.logkv("x", f"{n}:{step}")
                logger.dumpkvs()
            together.wait()

        fork = multiprocessing.get_context("fork")
        together = fork.Barrier(64, timeout=120)
        workers = [fork.Process(target=work, args=(n,)) for n in range(64)]
        for worker in workers:
            worker.start()
        for worker in workers:
            worker.join()
        assert [worker.exitcode for worker in workers] == [0] * 64
    """
    assert warning_lines(script(code, cwd=tmp_path)) == []
    assert len(judge.files(tmp_path / "events")) == 64
    series = [(step, step) for step in range(10)]
    assert judge.scalars(tmp_path / "events") == {f"p{n}": series for n in range(64)}
    tables = [path.read_text().split() for path in (tmp_path / "tables").glob("progress*.csv")]
    assert sorted(tables) == sorted(["x", *(f"{n}:{s}" for s in range(10))] for n in range(64))


@needs("torch")
def test_two_ranks_of_torchrun(tmp_path):
    (tmp_path / "train.py").write_text(
        "import os\n"
        "from tfcompat_summary import SummaryWriter\n"
        "SummaryWriter('run', ranks='each').add_scalar('x', int(os.environ['LOCAL_RANK']))\n"
    )
    address = ["--master-addr=127.0.0.1", f"--master-port={free_ports(1)[0]}"]
    command = [sys.executable, "-m", "torch.distributed.run", "--nproc-per-node=2", *address]
    subprocess.run([*command, "train.py"], cwd=str(tmp_path), check=True, timeout=200)
    for rank in range(2):
        assert judge.scalars(tmp_path / f"run/rank00{rank}") == {"x": [(0, rank)]}


def free_ports(count):
    sockets = [socket.socket() for _ in range(count)]
    for each in sockets:
        each.bind(("127.0.0.1", 0))
    ports = [each.getsockname()[1] for each in sockets]
    for each in sockets:
        each.close()
    return ports


WORKER = """
import tensorflow as tf
from tfcompat_summary import SummaryWriter

strategy = tf.distribute.MultiWorkerMirroredStrategy()
chief, each = SummaryWriter("chief", ranks="chief"), SummaryWriter("each", ranks="each")

@tf.function
def train(step):
    own = strategy.run(
        lambda: step + 10 * tf.distribute.get_replica_context().replica_id_in_sync_group
    )
    chief.add_scalar("sum", strategy.reduce("SUM", own, axis=None), step)
    return own

for step in range(3):
    each.add_scalar("own", train(tf.constant(step)), step)
"""


@needs("newest-tensorflow")
def test_two_workers_of_multi_worker_mirrored_strategy(tmp_path):
    (tmp_path / "worker.py").write_text(WORKER)
    cluster = {"worker": [f"127.0.0.1:{port}" for port in free_ports(2)]}
    workers = [
        subprocess.Popen(
            [sys.executable, "worker.py"],
            cwd=str(tmp_path),
            env={**os.environ, "no_proxy": "127.0.0.1", **tf_config(cluster, "worker", index)},
        )
        for index in range(2)
    ]
    try:
        assert [worker.wait(200) for worker in workers] == [0, 0]
    finally:
        for worker in workers:
            worker.kill()
    assert len(judge.files(tmp_path / "chief")) == 1
    assert judge.scalars(tmp_path / "chief") == {"sum": [(0, 10), (1, 12), (2, 14)]}
    for rank in range(2):
        own = [(step, step + 10 * rank) for step in range(3)]
        assert judge.scalars(tmp_path / f"each/rank00{rank}") == {"own": own}
