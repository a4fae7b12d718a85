"""Which process of a distributed run this is, read from the environment alone.

Importing mpi4py instead would start MPI, and importing a framework costs seconds.
"""

import os
from typing import NamedTuple, Optional, Tuple

# baselines reads only these two, and the logger's file names must match baselines'.
_BASELINES_VARIABLES = ("PMI_RANK", "OMPI_COMM_WORLD_RANK")
# Schedulers come last: `mpirun` in a Slurm job hands one SLURM_PROCID to many ranks.
_SCHEDULER_VARIABLES = ("SLURM_PROCID", "TPU_WORKER_ID", "JOB_COMPLETION_INDEX")
_VARIABLES = (*_BASELINES_VARIABLES, "PMIX_RANK", "MV2_COMM_WORLD_RANK", *_SCHEDULER_VARIABLES)
_LEADING_JOBS = ("chief", "master", "worker")


class Rank(NamedTuple):
    number: int
    is_evaluator: bool = False
    """TensorFlow's evaluators are not part of the cluster, and are numbered separately."""


def mpi_rank(default: int = 0) -> int:
    """The rank under `mpirun`, by baselines' rule."""
    number = _first_number(*_BASELINES_VARIABLES)
    return default if number is None else number


def current() -> Rank:
    """This process's rank, or 0 if it is alone. Of nested launchers, the inner one is used."""
    return _from_torch() or _from_tf_config() or Rank(_first_number(*_VARIABLES) or 0)


def place(ranks: Optional[str]) -> Tuple[Optional[str], bool]:
    """This process's sub-run under a writer's `ranks` option, if any, and whether it writes."""
    if ranks is None:
        return None, True
    if ranks not in ("chief", "each"):
        raise ValueError(f"ranks must be 'chief', 'each' or None, not {ranks!r}")
    number, is_evaluator = current()
    if is_evaluator:  # An evaluator's values differ from the chief's, so it always writes.
        return f"evaluator{number:03d}", True
    return (f"rank{number:03d}", True) if ranks == "each" else (None, number == 0)


def _first_number(*variables: str) -> Optional[int]:
    for variable in variables:
        text = os.environ.get(variable, "").strip()
        if text:
            if not text.isdecimal():
                raise ValueError(f"{variable} must be a rank, such as 0, but is {text!r}")
            return int(text)
    return None


def _from_torch() -> Optional[Rank]:
    """The rank under torchrun, or under Lightning's launcher.

    Beyond two nodes, Lightning's numbers have gaps unless `LOCAL_WORLD_SIZE` is set.
    """
    if not os.environ.get("WORLD_SIZE"):  # RANK alone is too common a name to trust.
        return None
    number = _first_number("RANK")
    if number is not None:
        return Rank(number)
    # Lightning's launcher gives only the node's number, and the rank within the node.
    node = _first_number("NODE_RANK", "GROUP_RANK")
    local = _first_number("LOCAL_RANK") if node is not None else None
    if node is None or local is None:
        return None
    # With two nodes or more, a node has at most half of the ranks. So no two get one number.
    per_node = _first_number("LOCAL_WORLD_SIZE") or (_first_number("WORLD_SIZE") or 0) // 2
    return Rank(node * per_node + local)


def _from_tf_config() -> Optional[Rank]:
    """Tasks are counted through the chief, the workers, and then the other jobs by name."""
    text = os.environ.get("TF_CONFIG", "").strip()
    if not text:
        return None
    import json

    try:
        config = json.loads(text)
        cluster = config.get("cluster") or {}
        task = config.get("task") or {}
        job = task.get("type")
        index = int(task.get("index", 0))
        if job == "evaluator":
            return Rank(index, is_evaluator=True)
        others = sorted(set(cluster) - {*_LEADING_JOBS, "evaluator"})
        tasks = [
            (name, number)
            for name in (*_LEADING_JOBS, *others)
            for number in range(_task_count(cluster.get(name, ())))
        ]
    except (AttributeError, TypeError, ValueError) as error:
        raise ValueError(f"TF_CONFIG is not the JSON of a cluster and a task ({error})") from None
    if job is None or len(tasks) < 2:  # Cloud services set it for a lone machine too.
        return None
    if (job, index) not in tasks:
        raise ValueError(f"TF_CONFIG names the task {job!r} {index}, which its cluster lacks")
    return Rank(tasks.index((job, index)))


def _task_count(addresses: object) -> int:
    if isinstance(addresses, dict):  # A sparse job lists only some tasks, by number.
        return max(map(int, addresses), default=-1) + 1
    if not isinstance(addresses, (list, tuple)):
        raise TypeError(f"a job is a list of addresses, not {addresses!r}")
    return len(addresses)
