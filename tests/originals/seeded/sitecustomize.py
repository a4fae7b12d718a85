"""Makes a program draw the same random numbers on every TensorFlow.

A graph-level seed gives other numbers on TensorFlow 2 than on 1.15, and an op's own seed gives
the same. So each op without a seed gets one fixed seed.
"""

import os
import random
import sys
from importlib.machinery import PathFinder

import numpy as np


def seed_python_and_numpy():
    random.seed(0)
    np.random.seed(0)


def get_seed(op_seed):
    return 1, 2 if op_seed is None else int(op_seed) % (2**31 - 1)


class SeedsTensorFlow:
    """Waits for TensorFlow's import, so that the program and the patch import it as they would."""

    def find_spec(self, name, path, target=None):
        if not name.endswith(".python.framework.random_seed"):
            return None
        spec = PathFinder.find_spec(name, path)
        execute = spec.loader.exec_module

        def exec_module(module):
            execute(module)
            module.get_seed = get_seed

        spec.loader.exec_module = exec_module
        return spec


seed_python_and_numpy()
# A reference forks for each program, and Python would then seed itself anew.
os.register_at_fork(after_in_child=seed_python_and_numpy)  # novermin
sys.meta_path.insert(0, SeedsTensorFlow())
