"""An IPython extension for the magic with which Colab's notebooks chose their TensorFlow."""

import atexit
import sys
from typing import Any

from ..environment.detect import detect
from ..legacy.shims import graph_era

ARGUMENT = f"--ext={__name__}"


def load_ipython_extension(shell: Any) -> None:
    shell.register_magic_function(tensorflow_version, magic_name="tensorflow_version")
    atexit.register(_take_stream_from_absl)
    if ARGUMENT in sys.argv:  # Notebooks that parse their arguments expect only Jupyter's -f.
        del sys.argv[sys.argv.index(ARGUMENT) :]


def _take_stream_from_absl() -> None:
    """absl would close the kernel's stream and then flush it, which ipykernel 5 cannot bear."""
    logging = sys.modules.get("absl.logging")
    handler = logging.get_absl_handler().python_handler if logging else None
    if handler and handler.stream is sys.stderr:
        handler.stream = sys.__stderr__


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
