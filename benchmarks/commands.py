"""What `run` adds to a program's start, and `check` beside TensorFlow's own upgrade script."""

import os
import shutil
import subprocess
import sys

from bench import Side, ratio
from child import Job
from report import Goal, timings

OURS = os.path.join(os.path.dirname(sys.executable), "tfcompat-summary")
PROGRAMS = ["baselines.ppo2.run_atari", "baselines.deepq.experiments.train_cartpole"]
# On TensorFlow 2, `run` starts a second time inside the environment, so each kind is timed on both.
CHOICES = ["1.15 short.py", "2.22 short.py", "auto short.py", "auto eager.py"]
# It has TensorFlow 1 code to decide on, but skips the import, whose noise would hide our share.
SHORT_PROGRAM = """
import sys
print(sys.executable)
if sys.argv[1:]:
    import tensorflow as tf
    tf.Session().run(tf.global_variables_initializer())
    tf.train.Saver()
"""


def process(folder, *command):
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    return Job(lambda: subprocess.run(command, cwd=folder, **options), lambda done: done.stdout)


def started(folder, *command, turns=None):
    return Side(process, folder, *command, host="commands", turns=turns)


def copy_baselines(folder, python):
    code = "import baselines; print(*baselines.__path__)"
    package = subprocess.check_output([python, "-c", code], text=True).strip()
    shutil.copytree(package, f"{folder}/baselines", ignore=shutil.ignore_patterns("__pycache__"))


def deciding(bench, folder):
    """`true` takes the place of Python, so the program is read but never started."""
    tf_import, told = "import tensorflow", "run --v1, which decides nothing"
    code = "import os, tensorflow; print('imported', flush=True); os._exit(0)"
    sides = {tf_import: started(folder, sys.executable, "-c", code, turns=1)}
    sides[told] = started(folder, OURS, "run", "--v1", "--", "true")
    for name in PROGRAMS:
        sides[f"run -m {name}"] = started(folder, OURS, "run", "--", "true", "-m", name)
    results = bench.take_turns(sides)
    assert "imported" in results[tf_import]["outcome"]
    decided = [results[f"run -m {name}"] for name in PROGRAMS]
    assert all("graph mode and Keras 2 are on" in result["outcome"] for result in decided)

    yield timings("`run` on baselines, up to the program's start", results, memory=False)
    seconds = max(result["cpu"] for result in decided) - results[told]["cpu"]
    share = 100 * seconds / results[tf_import]["cpu"]
    yield Goal("`run`'s deciding on baselines, over TensorFlow's import", share, 5, True, "%")


def checking(bench, folder):
    peer = os.path.join(os.path.dirname(sys.executable), "tf_upgrade_v2")
    upgraded = os.path.join(bench.root, "upgraded")
    shutil.rmtree(upgraded, ignore_errors=True)
    arguments = ["--intree", "baselines", "--outtree", upgraded, "--copyotherfiles", ""]
    sides = {"check": started(folder, OURS, "check", "baselines")}
    sides["tf_upgrade_v2"] = started(folder, peer, *arguments, turns=1)
    results = bench.take_turns(sides, turns=3)
    files = sum(name.endswith(".py") for _, _, names in os.walk(folder) for name in names)
    assert f"of {files} files" in results["check"]["outcome"]
    assert f"Converted {files} files" in results["tf_upgrade_v2"]["outcome"]

    note = "Whole processes. `tf_upgrade_v2` imports TensorFlow, and also writes converted files."
    yield timings(f"Checking baselines' {files} files", results, note=note, memory=False)
    speed, label = ratio(results, "tf_upgrade_v2", "check"), "check / tf_upgrade_v2"
    yield Goal("`check` against `tf_upgrade_v2`", speed, 5, chart_label=label)


def on_a_real_tensorflow(bench, folder):
    """The first start makes the environment, unless the cache has it, and is not timed."""
    sides, pythons = {}, {}
    for choice in CHOICES:
        command = [OURS, "run", "--tf", *choice.split()]
        pythons[choice] = subprocess.check_output(command, cwd=folder, text=True).strip()
        sides[f"the Python of {choice} alone"] = started(folder, pythons[choice], command[-1])
        sides[f"run --tf {choice}"] = started(folder, *command)
    results = bench.take_turns(sides)

    yield timings("A second start of `run --tf`", results, memory=False)
    for choice, python in pythons.items():
        ours, alone = results[f"run --tf {choice}"], results[f"the Python of {choice} alone"]
        assert python in ours["outcome"] and python in alone["outcome"]
        what = f"What a second start of `run --tf {choice}` adds to that Python's"
        yield Goal(what, ours["cpu"] - alone["cpu"], 0.3, True, " s")


def write_short_programs(folder):
    os.mkdir(folder)
    eager = SHORT_PROGRAM.partition("tf.Session")[0] + "tf.GradientTape()\n"
    for name, text in {"short.py": SHORT_PROGRAM, "eager.py": eager}.items():
        with open(os.path.join(folder, name), "w") as file:
            file.write(text)


def measure(bench):
    folder = bench.folder("baselines checkout", copy_baselines, bench.python("tf1"))
    yield from deciding(bench, folder)
    yield from checking(bench, folder)
    yield from on_a_real_tensorflow(bench, bench.folder("short programs", write_short_programs))
