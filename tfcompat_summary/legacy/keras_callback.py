"""Keras 2.2's TensorBoard callback, for the programs that count on it.

Keras's own class stays in place. A callback becomes the old one when it shows that it was
written for that: by its arguments, by the code of its subclass, or by asking for `writer`.
"""

import functools
from typing import Any, Callable, Dict, Set, Tuple

from ..errors import warn
from .engine.journal import Journal
from .engine.on_use import OnUseMember

# Keras 3 and 2.13 to 2.15; tf-keras; 2.6 to 2.12; and the Keras inside TensorFlow before that.
_MODULES = ("keras.src", "tf_keras.src", "keras", "tensorflow.python.keras")

_OLD_ARGUMENTS = {"batch_size", "embeddings_data", "embeddings_layer_names", "write_grads"}
_NEW_ARGUMENTS = {"profile_batch", "write_steps_per_second"}
_NEW_MEMBERS = {"_log_write_dir", "_train_dir", "_train_step", "_train_writer", "_val_writer"}
_OLD_MEMBERS = {"_write_logs", "merged", "samples_seen", "sess", "writer"}
_HOOKS_WITH_LOGS = ("on_batch_end", "on_epoch_end", "on_train_batch_end")


def _adapt(module: Any, journal: Journal) -> None:
    new_class: Any = getattr(module, "TensorBoard", object)
    if "_log_weights" not in vars(new_class) or "writer" in vars(new_class):
        return  # This Keras still has the old callback, or has been adapted under another name.
    base, new_init = module.Callback, new_class.__init__
    lambda_init = module.LambdaCallback.__init__

    def make_old(cls: Any) -> Any:
        from .shims.keras_callback import old_class, rebase

        return rebase(cls, new_class, old_class(base))

    def on_subclass(cls: Any, **keywords: Any) -> None:
        super(base, cls).__init_subclass__(**keywords)
        if cls.__module__.partition(".")[0] in ("keras", "tensorflow", "tf_keras"):
            return
        if new_class in cls.__bases__ and _is_written_for_2_2(cls):
            make_old(cls)
        for name in set(_HOOKS_WITH_LOGS) & set(vars(cls)):
            setattr(cls, name, _with_numbers_that_it_needs(vars(cls)[name]))

    @functools.wraps(lambda_init)
    def init_with_functions(self: Any, *args: Any, **keywords: Any) -> None:
        lambda_init(self, *args, **keywords)
        for name in set(_HOOKS_WITH_LOGS) & set(vars(self)):
            setattr(self, name, _with_numbers_that_it_needs(vars(self)[name]))

    @functools.wraps(new_init)
    def init(self: Any, *args: Any, **keywords: Any) -> None:
        has_batch_size = len(args) > 2 and type(args[2]) is int and args[2] > 1
        has_old_arguments = has_batch_size or _OLD_ARGUMENTS & set(keywords)
        if has_old_arguments and not _NEW_ARGUMENTS & set(keywords):
            self.__class__ = make_old(type(self))
            make_old(new_class).__init__(self, *args, **keywords)
        else:
            _warn_of_unused_overrides(type(self), new_class)
            new_init(self, *args, **keywords)

    def old_member(name: str, self: Any) -> Any:
        model, self.__class__ = self.model, make_old(type(self))
        if model is not None:
            make_old(new_class).set_model(self, model)
        return getattr(self, name)

    journal.set(base, "__init_subclass__", classmethod(on_subclass))  # type: ignore[arg-type]
    journal.set(module.LambdaCallback, "__init__", init_with_functions)
    journal.set(new_class, "__init__", init)
    for name in ("_write_logs", "writer"):
        journal.set(new_class, name, OnUseMember(name, functools.partial(old_member, name)))


def _with_numbers_that_it_needs(hook: Any) -> Any:
    if "item" not in _attributes_used(hook)[0]:
        return hook
    from .shims.keras_logs import with_numpy_numbers

    return with_numpy_numbers(hook)


def _is_written_for_2_2(cls: type) -> bool:
    loaded, stored = _attributes_used(*vars(cls).values())
    if _NEW_MEMBERS & (loaded | stored):
        return False
    inherits_old_members = _OLD_MEMBERS & (loaded - stored - set(vars(cls)))
    # The new class cannot work unless its `set_model` runs.
    skips_set_model = "set_model" in vars(cls) and "set_model" not in loaded
    overrides_write_logs = "_write_logs" in vars(cls) and "create_file_writer" not in loaded
    uses_old_writer = {"FileWriter", "Summary"} & loaded and "v1" not in loaded
    return bool(inherits_old_members or skips_set_model or overrides_write_logs or uses_old_writer)


def _warn_of_unused_overrides(cls: type, new_class: type) -> None:
    members: Dict[str, Any] = {}
    for owner in reversed(cls.__mro__[: cls.__mro__.index(new_class)]):
        members.update(vars(owner))
    for name in ("_write_logs", "on_batch_begin", "on_batch_end"):
        code = getattr(members.get(name), "__code__", None)
        is_called = name in _attributes_used(*(x for n, x in members.items() if n != name))[0]
        if code is not None and code.co_names and not is_called:
            hook = name.replace("on_", "on_train_") if name.startswith("on_") else "on_epoch_end"
            warn(
                f"{cls.__name__}.{name} will never be called by this Keras's TensorBoard callback; "
                f"move its work to {hook}"
            )


def _attributes_used(*functions: Callable[..., Any]) -> Tuple[Set[str], Set[str]]:
    """The names of the attributes that these functions read, and of those that they assign."""
    import dis
    import inspect

    loaded: Set[str] = set()
    stored: Set[str] = set()
    codes = [
        inspect.unwrap(function).__code__ for function in filter(inspect.isfunction, functions)
    ]
    for code in codes:
        codes += filter(inspect.iscode, code.co_consts)
        for instruction in dis.get_instructions(code):
            if (
                instruction.opname.endswith(("_ATTR", "_METHOD"))
                and instruction.opcode in dis.hasname
            ):
                (stored if "STORE" in instruction.opname else loaded).add(instruction.argval)
    return loaded, stored


AFTER_IMPORT = {f"{module}.callbacks": _adapt for module in _MODULES}
