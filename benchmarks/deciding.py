"""How the time that `run` takes to read a program grows with the program."""

import os

from commands import OURS, started
from report import Goal, timings

MODERN = "import tensorflow as tf\n" + "".join(
    f"def f{number}(x): return tf.abs(x)\n" for number in range(10)
)
# Each of these files has to be parsed, as only that shows that nothing calls its old function.
WITH_DEAD_CODE = MODERN + "def freeze(): return tf.Session()\n"
DATA = "import numpy as np\nX = np.array([\n" + ("[" + "0.12345, " * 100 + "],\n") * 2700 + "])\n"
# The last module decides, so the note shows that the reading has got there.
LAST = "import tensorflow as tf\ndef build(): return tf.placeholder(tf.float32)\n"

PROGRAMS = {
    "200 modules": [MODERN] * 200,
    "1,200 modules": [MODERN] * 1200,
    "1,200 modules with dead old code": [WITH_DEAD_CODE] * 1200,
    "a module of 2.4 MB of data": [DATA],
}


def write_program(folder, modules):
    os.makedirs(os.path.join(folder, "pack"))
    imports = "".join(f"import pack.m{number}\n" for number in range(len(modules)))
    files = {f"pack/m{number}.py": code for number, code in enumerate(modules)}
    files.update({"last.py": LAST, "train.py": f"{imports}import last\nlast.build()\n"})
    for name, code in files.items():
        with open(os.path.join(folder, name), "w") as file:
            file.write(code)


def measure(bench):
    """`true` takes the place of Python, so the program is read but never started."""
    told = "a command with no program"
    folders = {name: bench.folder(name, write_program, files) for name, files in PROGRAMS.items()}
    sides = {told: started(bench.root, OURS, "run", "--", "true")}
    for name, folder in folders.items():
        sides[name] = started(folder, OURS, "run", "--", "true", "train.py")
    results = bench.take_turns(sides, turns=3)
    assert all("last.py:2 uses tf.placeholder" in results[name]["outcome"] for name in PROGRAMS)

    yield timings("`run` on large programs, up to their start", results, memory=False)
    seconds = {name: results[name]["cpu"] - results[told]["cpu"] for name in PROGRAMS}
    yield Goal("`run`'s deciding on 1,200 modules", seconds["1,200 modules"], 0.5, True, " s")
    growth = seconds["1,200 modules"] / seconds["200 modules"]
    yield Goal("`run`'s deciding at six times the modules", growth, 6, True)
