"""One table and one curve out of the episodes of all MPI ranks.

mpiexec -n 4 python mpi_average.py && tensorboard --logdir runs/mpi
"""

from mpi4py import MPI

from tfcompat_summary import logger

rank = MPI.COMM_WORLD.rank
logger.configure("runs/mpi", None if rank else ["stdout", "csv", "tensorboard"], MPI.COMM_WORLD)
for update in range(5):
    for _episode in range(rank + 1):  # A rank with more episodes weighs more.
        logger.logkv_mean("reward", 10 * update + rank)
    logger.logkv("update", update)
    logger.dumpkvs()  # Every rank must call this equally often.
