"""What the environment under test must offer.

Under tox this follows from the cell's name, never from what happens to import, so a
broken installation fails its tests instead of losing them. Plain `pytest` uses what it finds.
"""

import configparser
import importlib.util
import os
import re
from pathlib import Path

from tfcompat_summary import detect

NAME = os.environ.get("CELL")

# Features that are a package, and the cells that must have each.
_PACKAGES = {
    "numpy": r"-(?!stdlib)\w[\w.]*(-notb)?$",
    "fsspec": r"-(?!stdlib)\w[\w.]*(-notb)?$",
    "tensorflow": r"-(tf\d|nightly)",
    "tensorboard": r"-(?!tf2\.21)(tf[\d.]+|notf|frameworks|s3)$",
    "pandas": r"-(tf1\.15|tf2\.22|notf|frameworks)$",
    "PIL": r"-(?!stdlib)\w[\w.]*(-notb)?$",
    "scipy": r"-(tf1\.4|tf1\.15|tf2\.4|tf2\.15|tf2\.22(-notb)?|notf|frameworks)$",
    "baselines": r".",
    "easy_tf_log": r".",
    "matplotlib": r"-(tf2\.22|frameworks)$",
    "torch": r"-frameworks$",
    "imageio": r"-frameworks$",
    "sklearn": r"-frameworks$",
    "onnx": r"-frameworks$",
    "ipykernel": r"-tf2\.22$",
    "jax": r"-frameworks$",
    "tensorboardX": r"-frameworks$",
    "absl": r"-(?!stdlib|tf1\.4)\w[\w.]*(-notb)?$",
    "acme": r"-tf2\.22$",
    "fsrl": r"-frameworks$",
    "mpi4py": r"-frameworks$",
    "tensorforce": r"-tf1\.4$",
    "tf_keras": r"-tf2\.22$",
    "yaml": r"-(?!stdlib)\w[\w.]*(-notb)?$",
}
# Features that only a cell's name can give. Slow tests run where they tell the most.
_ROLES = {
    "broken": r"-broken$",
    "stdlib": r"-stdlib$",
    "old-libraries": r"-(tf1\.15|tf2\.15|tf2\.22)$",
    # These hold programs to the values of a live TensorFlow 1.15 or 2.2.
    "references": r"-tf2\.(15|22)$",
    # A process with TensorFlow costs seconds. The first role leaves out the cells whose TensorFlow
    # another cell has too. The second is for tests that do not turn on its exact version.
    "distinct-tensorflow": r"^(?!.*-(notb|broken)$)",
    "sampled-tensorflow": r"-(notf|stdlib|broken|tf1\.4|tf1\.15|tf2\.0|tf2\.22)$",
    # The fallbacks for the originals, and what they are held to.
    "fallbacks": r"-tf(1\.15|2\.22)$",
    "ordinary-programs": r"-tf2\.(2|15|22)$",
    "environments": r"-environments$",
    # The oldest pip, and the cell that measures coverage.
    "fetching": r"^py(36|315)-notf$",
    "plans": r"^py(36|314)?-notf$",  # `--tf auto` reads programs on the oldest Python too.
    "trainers": r"-trainers$",
    "gym-0.26": r"-frameworks$",
    # Keras's own callback fails on 2.16, whose numpy is too old for the newest Keras.
    "keras-callback": r"-tf2\.(15|22)$",
    "newest-messages": r"^py(31\d)?-notf$",  # The tensorboard of Python 3.6 lacks a few fields.
    "notb": r"-notb$",
    "newest-tensorflow": r"-tf2\.22$",
    # TensorBoard starts in a third of the time where it finds no TensorFlow.
    "server": r"-frameworks$",
    "s3": r"-s3$",
    # These leave out what the plain cell without TensorFlow runs.
    "extras-only": r"-(frameworks|s3|trainers)$",
    "fuse": r"^py(36|315)-notf$|-notb$",
    "slow": r"^py(311|315)?-notf$|-notb$",
    # A long test that no Python can sway runs only under the README's command.
    "once": r"^py(311)?-notf$",
    # A test that neither TensorFlow nor any package's version can sway needs one cell a Python.
    "each-python": r"-(notf|stdlib|tf2\.1|tf2\.4|broken|tf2\.16|tf2\.22-notb)$",
}


def names():
    """The cells of the matrix."""
    tox = configparser.ConfigParser(interpolation=None)
    tox.read(str(Path(__file__).parents[1] / "tox.ini"))
    return tox["tox"]["env_list"].split()


def tf_version(name):
    if name is None or "nightly" in name:
        version = detect().tf_version
        return version and version.release[:2]
    match = re.search(r"-tf(\d+)\.(\d+)", name)
    return match and tuple(map(int, match.groups()))


def features(name):
    if name is None:
        found = {package for package in _PACKAGES if importlib.util.find_spec(package)}
        found.update(["each-python", "once", "distinct-tensorflow", "sampled-tensorflow"])
    else:
        name = name.replace("-coverage", "-notf")
        found = {each for each, cells in {**_PACKAGES, **_ROLES}.items() if re.search(cells, name)}
    found.add("posix")
    version = tf_version(name)
    if version:
        found.add("tf1" if version < (2, 0) else "tf2")
        found.update(["tf1.15+"] if version >= (1, 15) else [])
        found.update(["tf2.8+"] if version >= (2, 8) else [])
    elif "broken" not in found:
        found.add("no-tensorflow")
    if found & {"tensorflow", "tensorboard"}:
        found.add("messages")
    return found


TF_VERSION = tf_version(NAME)
FEATURES = features(NAME) - (set() if os.name == "posix" else {"posix"})

BACKENDS = ["python"]
if TF_VERSION:
    BACKENDS += ["tf1", "tf2-events"] + (["tf2-summary"] if TF_VERSION >= (1, 14) else [])
DEFAULT_TF_BACKEND = TF_VERSION and ("tf1" if TF_VERSION < (2, 0) else "tf2-events")
