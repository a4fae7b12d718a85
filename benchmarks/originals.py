"""A training step and a start under the originals, beside the same model ported by hand."""

import json
import math
import os
import subprocess
import sys

from bench import HERE, medians
from report import Goal, Table

MODELS = {"keras": "Keras 2.2.4", "contrib": "`tf.contrib`"}
TURNS = 5


def play(model, is_ported):
    script = os.path.join(HERE, "models", f"{model}_{'ported' if is_ported else 'old'}.py")
    launcher = [] if is_ported else ["-m", "tfcompat_summary", "run"]
    variables = {**os.environ, "TF_USE_LEGACY_KERAS": "1"} if is_ported else os.environ
    command = [sys.executable, *launcher, script]
    done = subprocess.run(command, env=variables, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-3000:]
    return json.loads(done.stdout.splitlines()[-1])


def first_start(folder):
    """It fetches and compiles, and is not timed."""
    os.mkdir(folder)
    for model in MODELS:
        play(model, is_ported=False)


def take_turns(model):
    """The medians of the old model and of its port. Each turn is a new process for each."""
    rounds = {"old": [], "ported": []}
    for _ in range(TURNS):
        old, ported = play(model, is_ported=False), play(model, is_ported=True)
        assert "originals" in old.pop("code"), "This is the fallback."
        assert math.isclose(old["loss"], ported["loss"], rel_tol=1e-3), (old, ported)
        rounds["old"].append(old)
        rounds["ported"].append(ported)
    return medians(rounds["old"]), medians(rounds["ported"])


def measure(bench):
    bench.folder("first start of the originals", first_start)
    rows = []
    for model, title in MODELS.items():
        old, ported = take_turns(model)
        what = f"A training step under {title}, over that of a port to `compat.v1`"
        yield Goal(what, old["step"] / ported["step"], 1.1, at_most=True)
        what = f"What a second start under {title} adds to the port's"
        yield Goal(what, old["start"] - ported["start"], 1, at_most=True, unit=" s")
        for name, side in ((title, old), (f"{title}, ported", ported)):
            rows.append([name, 1000 * side["step"], side["start"]])
    note = "A start is the whole process, with `run`'s deciding, up to the end of the first step."
    yield Table("Old models under the originals", ["", "step, CPU ms", "start, CPU s"], rows, note)
