"""An IPython extension for the magic with which Colab's notebooks chose their TensorFlow."""

import sys
from typing import Any

from ..environment.detect import detect
from ..legacy.shims import graph_era

ARGUMENT = f"--ext={__name__}"


def load_ipython_extension(shell: Any) -> None:
    shell.register_magic_function(tensorflow_version, magic_name="tensorflow_version")
    if ARGUMENT in sys.argv:  # Notebooks that parse their arguments expect only Jupyter's -f.
        del sys.argv[sys.argv.index(ARGUMENT) :]


def tensorflow_version(wanted: str) -> None:
    """Say which TensorFlow runs. It was chosen before the kernel started."""
    version = detect().tf_version
    is_graph_mode = graph_era.holds_everywhere()
    print(f"TensorFlow {version or 'is not installed'}{' in graph mode' * is_graph_mode}")
    major = wanted.strip()[:1]
    if major == "1" and not (is_graph_mode or (version and version.major == 1)):
        print("For TensorFlow 1, start this kernel with --tf 1.15 or --v1", file=sys.stderr)
    elif major == "2" and version and version.major == 1:
        print("For TensorFlow 2, start this kernel with another --tf", file=sys.stderr)
