"""Runs in a reference's Python. It imports TensorFlow once, and forks for each program.

Each line of input is a request in JSON, and is answered with the program's wait status.
"""

import json
import os
import runpy
import sys

import sitecustomize
import tensorflow  # noqa: F401


def become_program(folder, argv):
    os.chdir(folder)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    for number, name in ((1, "stdout.txt"), (2, "stderr.txt")):
        os.dup2(os.open(os.path.join(os.pardir, name), os.O_WRONLY | os.O_CREAT), number)
    sitecustomize.seed_python_and_numpy()
    sys.argv[:] = argv
    sys.path[0] = os.path.dirname(argv[0])
    runpy.run_path(argv[0], run_name="__main__")


for line in sys.stdin:
    if os.fork() == 0:
        become_program(**json.loads(line))
        break
    print(os.wait()[1], flush=True)
