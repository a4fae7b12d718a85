"""Which process of a distributed run this is, read from the environment alone."""

import os


def mpi_rank() -> int:
    """The rank under `mpirun`, else 0. Importing mpi4py instead would start MPI."""
    for variable in ("PMI_RANK", "OMPI_COMM_WORLD_RANK"):
        if os.environ.get(variable):
            return int(os.environ[variable])
    return 0
