"""The parts of `tf.contrib` that build models, borrowed from tf_slim and from TensorFlow."""

from typing import Any

from ..patching.rows import NEVER, ON_USE, Row
from .catalogue import V1
from .graph_api import NEEDS_1_15

_V1 = "tensorflow:compat.v1"
_CELLS = """
    BasicLSTMCell BasicRNNCell DeviceWrapper DropoutWrapper GRUCell LSTMCell LSTMStateTuple
    MultiRNNCell RNNCell ResidualWrapper
""".split()
_UNROLLERS = ("static_bidirectional_rnn", "static_rnn", "static_state_saving_rnn")
_STEP_FUNCTIONS = ("create_global_step", "get_global_step", "get_or_create_global_step")


def _row(path: str, *sources: str, needs: Any = ()) -> Row:
    if any(source.startswith("tf_slim") for source in sources):
        needs = ("tf_keras", "tf_slim")
    return Row(f"tensorflow.contrib.{path}", sources, when=ON_USE, option=V1, needs=needs)


ROWS = [
    _row("slim.*", "tf_slim"),
    _row("slim.nets.*", "tf_slim.nets"),
    _row("slim.python.slim.*", "tf_slim"),
    _row("layers.*", "tf_slim.layers"),
    _row("layers.python.layers.*", "tf_slim.layers"),
    _row("losses.*", "tf_slim.losses.loss_ops"),
    _row("metrics.*", "tf_slim.metrics"),
    _row("framework.*", "tf_slim.ops.arg_scope", "tf_slim.ops.variables"),
    _row("framework.python.ops.*", "tf_slim.ops.arg_scope", "tf_slim.ops"),
    *(_row(f"framework.{name}", f"{_V1}.train.{name}") for name in _STEP_FUNCTIONS),
    _row("framework.nest", "tensorflow.python.util.nest"),
    *(_row(f"rnn.{name}", f"{_V1}.nn.rnn_cell.{name}", needs=("tf_keras",)) for name in _CELLS),
    *(_row(f"rnn.{name}", f"{_V1}.nn.{name}") for name in _UNROLLERS),
    _row("data.*", f"{_V1}.data.experimental", f"{_V1}.data"),
    _row("distributions.*", f"{_V1}.distributions"),
    _row("keras.*", f"{_V1}.keras", needs=("tf_keras",)),
    Row("tensorflow.contrib.*", (), when=NEVER, advice=NEEDS_1_15),
    # tf_slim still looks for this class where TensorFlow had it up to 2.13.
    Row("tensorflow.python.framework.ops.Tensor", ("tensorflow:Tensor",), when=ON_USE),
]
