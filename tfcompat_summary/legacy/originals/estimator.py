"""The bridge to tensorflow-estimator 2.15, for the TensorFlows that have dropped it."""

import functools
import importlib.util
import sys
import types
from typing import Any, Dict, TypeVar

from ..catalogue import NEEDS_1_15
from ..engine.modules import LazyNames
from ..engine.rows import RowIndex
from . import loading
from .gone import Gone
from .wheels import ESTIMATOR

PACKAGE = "tensorflow_estimator"

_Symbol = TypeVar("_Symbol")
_EMBEDDING_OPTIMIZERS = """
    Adagrad Adam Ftrl Momentum ProximalAdagrad RMSProp StochasticGradientDescent
""".split()


@functools.lru_cache(maxsize=None)
def load() -> Any:
    spec = loading.spec_in_cache(ESTIMATOR, PACKAGE)
    loading.require_keras_2(PACKAGE)
    lacking = {
        name: module
        for name, module in _stand_ins().items()
        if importlib.util.find_spec(name) is None
    }
    exports = f"{PACKAGE}.python.estimator.estimator_export"
    sys.modules[exports] = _gone(exports, estimator_export=_unexported)
    return loading.execute(spec, lent=lacking)


def _stand_ins() -> Dict[str, types.ModuleType]:
    """The modules of TensorFlow that the Estimator imports, and uses only on TPUs or clusters."""
    optimizers = [f"{name}Parameters" for name in _EMBEDDING_OPTIMIZERS]
    members: Dict[str, Dict[str, Any]] = {
        "distribute.estimator_training": {
            "init_run_config": _configure_one_machine,
            "should_run_distribute_coordinator": lambda config: False,
        },
        "tpu.session_support": {},
        "tpu.tpu_embedding": {name: _EmbeddingOptimizer(name) for name in optimizers},
        "tpu.tpu_embedding_gradient": {},
    }
    modules = [_gone(f"tensorflow.python.{path}", **names) for path, names in members.items()]
    return {module.__name__: module for module in modules}


def _gone(name: str, **members: Any) -> types.ModuleType:
    """A module with only these members. Asking for any other names the way out."""
    module = LazyNames(RowIndex([]), lambda path: f"{path} {NEEDS_1_15}").make_module(name)
    vars(module).update(members)
    return module


class _EmbeddingOptimizer(Gone):
    """`EmbeddingConfigSpec` has to accept 1.15's class of this name, which is loaded later."""

    def __instancecheck__(self, value: Any) -> bool:
        return any(base.__name__ == self.__name__ for base in type(value).__mro__)


def _unexported(*names: str, **versions: Any) -> Any:
    """The real decorator feeds a table that is gone, and marks TensorFlow's hooks as deprecated."""

    def unchanged(symbol: _Symbol) -> _Symbol:
        return symbol

    return unchanged


def _configure_one_machine(config: Any, tf_config: Dict[str, Any]) -> None:
    """Set up a `RunConfig` that has a distribution strategy as one that has none."""
    jobs = tf_config.get("cluster", {})
    is_coordinated = jobs and "master" not in jobs and config.train_distribute
    if is_coordinated or config._experimental_distribute:  # noqa: SLF001
        raise NotImplementedError(f"An Estimator's distribute coordinator {NEEDS_1_15}")
    config._distribute_coordinator_mode = None  # noqa: SLF001
    config._init_distributed_setting_from_environment_var(tf_config)  # noqa: SLF001
    config._maybe_overwrite_session_config_for_distributed_training()  # noqa: SLF001
