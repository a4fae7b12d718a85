"""`tf.logging`, `tf.gfile`, `tf.app`, `tf.flags` and their kin, which need no graph mode."""

from .engine.rows import ON_USE, Row

_OURS = f"{__package__}.shims"
_CONFIG = "tensorboard.compat.proto.config_pb2"

# Each name, with what stands in for it without TensorFlow.
_NAMES = {
    "app": f"{_OURS}.app",
    "flags": f"{_OURS}.flags",
    "gfile": f"{_OURS}.gfile",
    "logging": f"{_OURS}.logging",
    "set_random_seed": f"{__name__}:set_random_seed",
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
    Row(f"tensorflow.{name}", (f"tensorflow:compat.v1.{name}",), stand_in, ON_USE)
    for name, stand_in in _NAMES.items()
]


def set_random_seed(seed: int) -> None:
    """Without TensorFlow there are no random ops, and so there is nothing to seed."""
