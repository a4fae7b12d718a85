"""`tf.logging`, `tf.gfile`, `tf.app`, `tf.flags` and their kin, which need no graph mode."""

from ..engine.rows import FOR_OLD_CODE, Row
from . import SHIMS

_HELPERS = f"{SHIMS}.helpers"
_CONFIG = "tensorboard.compat.proto.config_pb2"

# Each name, with what stands in for it without TensorFlow.
_NAMES = {
    **{name: f"{SHIMS}.{name}" for name in ("app", "flags", "gfile", "logging")},
    "set_random_seed": f"{_HELPERS}:set_random_seed",
    **{name: f"{_CONFIG}:{name}" for name in ("ConfigProto", "GPUOptions", "RunOptions")},
    **dict.fromkeys(
        """
        AttrValue COMPILER_VERSION GIT_VERSION GraphDef GraphOptions LogMessage MetaGraphDef
        NodeDef OpError OptimizerOptions io.tf_record_iterator python_io random.set_random_seed
        resource_loader train.NewCheckpointReader
        """.split()
    ),
}

ROWS = [
    Row("tensorflow.VERSION", ("tensorflow:__version__",), stand_in=f"{_HELPERS}:VERSION"),
    *(
        Row(f"tensorflow.{name}", (f"tensorflow:compat.v1.{name}",), stand_in, when=FOR_OLD_CODE)
        for name, stand_in in _NAMES.items()
    ),
    # Only the stand-in needs the rest.
    Row("tensorflow.__version__", stand_in=f"{_HELPERS}:VERSION"),
    Row("tensorflow.compat.v1", stand_in="tensorflow"),
    Row("tensorflow.compat.v2", stand_in="tensorflow"),
    *(
        Row(f"{home}.{name}", stand_in=f"{_HELPERS}:{name}")
        for home in ("tensorflow.compat", "tensorflow.python.util.compat")
        for name in ("as_bytes", "as_str", "as_str_any", "as_text")
    ),
    *(
        Row(f"tensorflow.{name}", stand_in=f"{_HELPERS}:{name}")
        for name in ("is_tensor", "make_ndarray")
    ),
    *(
        Row(f"tensorflow.{name}", stand_in=f"{_HELPERS}:NoInstances")
        for name in ("Graph", "Operation", "SparseTensor", "Tensor", "Variable")
    ),
]
