"""Every difference between TensorFlow's versions that this package has to work around.

The rest of the package calls these functions, and never tests a version itself.
"""

import contextlib
import functools
import os
import re
import sys
from typing import Any, Callable, ContextManager, List, NamedTuple, Optional, Tuple, TypeVar

from .optional import import_submodule, imported

_Function = TypeVar("_Function", bound=Callable[..., Any])

# The modules in which EventsWriter has lived, newest first. When it moves again, add a row.
EVENTS_WRITER_HOMES = (
    "tensorflow.python.client._pywrap_events_writer",  # 2.8 and later
    "tensorflow.python._pywrap_events_writer",  # 2.1 to 2.4
    "tensorflow.python.pywrap_tensorflow",  # 1.4 to 2.0
)


def is_tf1(tf: Any) -> bool:
    return is_tf1_version(getattr(tf, "__version__", ""))


def is_tf1_version(version: object) -> bool:
    """Whether a version, as text or as `packaging`'s, is one before 2.0."""
    return str(version).startswith(("0.", "1."))


def is_tf1_release(release: Tuple[int, ...]) -> bool:
    """False for the empty release, which means that there is no TensorFlow."""
    return () < release < (2,)


def is_tf2_release(release: Tuple[int, ...]) -> bool:
    return release >= (2,)


def includes_keras(release: Tuple[int, ...]) -> bool:
    """Whether `tf.keras` is TensorFlow's own code. From 2.6 it is the `keras` package."""
    return release < (2, 6)


def keras_has_old_modules(release: Tuple[int, ...]) -> bool:
    """Whether the `keras` package still has modules such as `keras.engine`."""
    return (2, 6) <= release < (2, 13)


def has_scikit_learn_wrappers(release: Tuple[int, ...]) -> bool:
    """Whether its Keras has `wrappers.scikit_learn`."""
    return release < (2, 13)


def has_new_optimizers(release: Tuple[int, ...]) -> bool:
    """Whether `tf.keras.optimizers` has the rewritten classes, which ignore `lr=`."""
    return release >= (2, 11)


def brings_keras_3(release: Tuple[int, ...]) -> bool:
    """Whether `tf.keras` is Keras 3. Keras 2 is then tf-keras, and Estimator is gone."""
    return release >= (2, 16)


def asks_for_keras_2() -> bool:
    """Whether a TensorFlow that brings Keras 3 is told to take tf-keras as `tf.keras`."""
    return os.environ.get("TF_USE_LEGACY_KERAS") in ("1", "true", "True")


def tensor_class(tf: Any) -> Any:
    """The class of which `type(tensor) is tf.Tensor` holds. From 2.13 graphs have a subclass."""
    ops = sys.modules["tensorflow.python.framework.ops"]
    return tf.Tensor if is_eager_outside_functions() else getattr(ops, "SymbolicTensor", tf.Tensor)


def records_nothing_by_default() -> bool:
    """Whether `tf.contrib.summary` has a writer, but has not been told when to record."""
    state = getattr(sys.modules["tensorflow.python.ops.summary_ops_v2"], "_summary_state", None)
    return getattr(state, "writer", None) is not None and state.is_recording is None  # type: ignore[union-attr]


def v1(tf: Any) -> Any:
    """The TensorFlow 1 API. Up to 1.12, `tf.compat.v1` is missing or incomplete."""
    candidate = getattr(getattr(tf, "compat", None), "v1", tf)
    return candidate if hasattr(candidate, "Session") else tf


def succeeded(result: Any) -> bool:
    """Read an EventsWriter's result. Up to 2.0 it is a bool, or a Status that is always true."""
    return result is None or bool(result.ok() if hasattr(result, "ok") else result)


def events_writer_calls(writer: Any) -> Tuple[Callable[[bytes], Any], Callable[[], Any]]:
    """An EventsWriter's methods that take a serialized event, and that flush."""
    return writer._WriteSerializedEvent, writer.Flush  # noqa: SLF001


def gfile_functions(tf: Any) -> Tuple[Any, Any, Any, Any, Any]:
    """`makedirs`, `listdir`, `stat`, `remove` and `GFile`, which had other names before 1.13."""
    new = getattr(getattr(tf, "io", None), "gfile", None)
    if new is not None:
        return new.makedirs, new.listdir, new.stat, new.remove, new.GFile
    old = tf.gfile
    return old.MakeDirs, old.ListDirectory, old.Stat, old.Remove, old.GFile


def graph_mode(tf: Any) -> ContextManager[Any]:
    """A block without eager mode.

    It makes a graph only if it must: on 1.12, a forked child hangs when it collects one.
    """
    return _spare_graph(tf).as_default() if eager_test(tf)() else contextlib.ExitStack()


@functools.lru_cache(maxsize=None)
def _spare_graph(tf: Any) -> Any:
    return tf.Graph()


def eager_test(tf: Any) -> Callable[[], bool]:
    """`tf.executing_eagerly`, which 1.4 lacks because it has only graphs."""
    return getattr(tf, "executing_eagerly", bool)


def numpy_function(tf: Any) -> Callable[..., Any]:
    """The op that calls Python. Its name before 1.14 now prints a long deprecation notice."""
    return getattr(tf, "numpy_function", None) or tf.py_func  # type: ignore[no-any-return]


def name_scope() -> Optional[str]:
    """The name scope now, or None without TensorFlow. Early versions have it only in graphs."""
    ops = sys.modules.get("tensorflow.python.framework.ops")
    if ops is None:
        return None
    scopes = ops if hasattr(ops, "get_name_scope") else ops.get_default_graph()
    return scopes.get_name_scope()  # type: ignore[no-any-return]


def graph_stack() -> Any:
    """Its `stack` lists the graphs whose `with` blocks this thread is in, the outermost first."""
    # `get_default_graph` would make a graph for this thread; see `graph_mode`.
    ops = sys.modules.get("tensorflow.python.framework.ops")
    return getattr(ops, "_default_graph_stack", None)


def entered_graphs() -> List[Any]:
    return list(getattr(graph_stack(), "stack", ()))


def in_function() -> bool:
    """Whether a `tf.function` is being traced."""
    entered = entered_graphs()
    return bool(entered and entered[-1].building_function)


def is_eager_outside_functions() -> bool:
    """Whether eager mode is on, or only paused by a `tf.function`. It is public only from 2.2."""
    ops = import_submodule("tensorflow.python.framework.ops")
    return bool(ops.executing_eagerly_outside_functions())


def default_writer_is_eager() -> bool:
    """Whether `tf.summary` has a default writer that was made in eager mode."""
    state = getattr(sys.modules["tensorflow.python.ops.summary_ops_v2"], "_summary_state", None)
    resource = getattr(getattr(state, "writer", None), "_resource", None)
    return type(resource).__name__ == "EagerTensor"


def in_xla(tf: Any) -> bool:
    """Whether XLA will compile the graph that is being built. Early versions have no such test."""
    util = sys.modules.get("tensorflow.python.ops.control_flow_util")
    test = getattr(util, "GraphOrParentsInXlaContext", None)
    return test is not None and bool(test(v1(tf).get_default_graph()))


class Replica(NamedTuple):
    number: int
    is_first_in_process: bool


def replica() -> Optional[Replica]:
    """The replica for which `strategy.run` is running this code. That came with 1.13."""
    distribute = getattr(imported("tensorflow"), "distribute", None)
    context = distribute and distribute.has_strategy() and distribute.get_replica_context()
    if not context:
        return None
    constant_value = sys.modules["tensorflow.python.framework.tensor_util"].constant_value
    number = int(constant_value(context.replica_id_in_sync_group) or 0)  # A TPU's is not known.
    return Replica(number, number % len(context.strategy.extended.worker_devices) == 0)


def summary_state() -> Any:
    """This thread's `writer`, `step` and `is_recording` for `tf.summary`; None before 1.14."""
    return None if imported("tensorflow") is None else summary_state_at_import()


def summary_state_at_import() -> Any:
    """As `summary_state`, when TensorFlow's code has run but its import has not yet returned."""
    module = sys.modules.get("tensorflow.python.ops.summary_ops_v2")
    if not hasattr(module, "write_raw_pb"):
        return None
    return getattr(module, "_summary_state", None) or _StateInContext()


def _in_context(name: str) -> Any:
    def context() -> Any:
        return sys.modules["tensorflow.python.eager.context"].context()

    return property(lambda _: getattr(context(), name), lambda _, x: setattr(context(), name, x))


class _StateInContext:
    """Up to 2.0, the eager context holds the state of `tf.summary`."""

    writer = _in_context("summary_writer")
    step = _in_context("summary_step")
    is_recording = _in_context("summary_recording")


def ordered_function_graph() -> Any:
    """The graph that is being traced, if it runs all its stateful ops, in the program's order."""
    entered = entered_graphs()
    is_ordered = entered and getattr(entered[-1], "_add_control_dependencies", False)
    return entered[-1] if is_ordered and entered[-1].building_function else None


def replace_input(op: Any, index: int, tensor: Any) -> None:
    op._update_input(index, tensor)  # noqa: SLF001


def not_converted(function: _Function) -> _Function:
    """Keep AutoGraph from rewriting a function that is called inside `tf.function`."""
    for mark in ("autograph_info__", "__ag_compiled"):  # The second is the name before 2.1.
        setattr(function, mark, None)
    return function


def traceable(tf: Any, argument: Any) -> Any:
    """An argument for `get_concrete_function`. Up to 2.3, an array would become a constant."""
    return tf.convert_to_tensor(argument) if type(argument).__name__ == "ndarray" else argument


def freeze_function(function: Any) -> Any:
    """A concrete function with its variables turned into constants."""
    from tensorflow.python.framework.convert_to_constants import convert_variables_to_constants_v2

    # Older tools need loops in their lowered form, in which some versions cannot freeze them.
    try:
        return convert_variables_to_constants_v2(function, lower_control_flow=True)
    except Exception:
        return convert_variables_to_constants_v2(function, lower_control_flow=False)


def unwrap_flags(flags: Any) -> Any:
    """What `tf.flags.FLAGS` holds: a dict in 1.4, and absl's FLAGS in later versions."""
    getattr(flags, "any_flag", None)  # The command line is parsed at the first access.
    return vars(flags).get("__wrapped", vars(flags).get("__flags"))


def public_module_name(name: str) -> str:
    """The name under which programs know a module that TensorFlow has loaded under another.

    The public modules are generated into `_api`. 2.0 and 2.1 keep everything in
    `tensorflow_core`, and up to 2.15 `tf.summary` belongs to tensorboard.
    """
    prefix = r"^(tensorflow(_core)?\._api\.v\d|tensorboard\.summary\._tf)(?=\.)|^tensorflow_core\b"
    return re.sub(prefix, "tensorflow", name)


def generated_modules(path: str) -> List[str]:
    """The modules that a public path may stand for, in either version of the API."""
    inner = path.partition(".")[2]
    if inner.startswith("keras"):
        homes = [f"{package}.api._v{n}" for package in ("keras", "tf_keras") for n in (1, 2)]
    elif inner.startswith("estimator"):
        homes = [f"tensorflow_estimator.python.estimator.api._v{n}" for n in (1, 2)]
    else:
        homes = [f"tensorflow._api.v2.compat.v{n}" for n in (1, 2)]
    # An import statement loads a further copy, under the name that it spells.
    return [f"{home}.{inner}" for home in (*homes, "tensorflow.compat.v1", "tensorflow.compat.v2")]


def is_lazy_module(module: Any) -> bool:
    """Whether it is one of TensorFlow's placeholders, which load a module when touched."""
    return type(module).__name__.endswith("LazyLoader")


def wrapped_module(module: Any) -> Any:
    """The module inside TensorFlow's wrapper. The wrapper would keep whatever it is given."""
    return vars(module).get("_tfmw_wrapped_module", module)


def forget_attribute(module: Any, name: str) -> None:
    """Finish a `delattr`. The wrapper around the modules of 1.15 keeps two more copies."""
    vars(module).pop(name, None)
    vars(module).get("_tfmw_attr_map", {}).pop(name, None)
