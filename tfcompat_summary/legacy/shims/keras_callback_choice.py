"""Turns a TensorBoard callback into Keras 2.2's, if it does what only that one allows.

Keras's own class stays in place. A callback becomes the old one when it is given old arguments,
or uses a `writer`, `_write_logs` or `tf.summary.FileWriter` that is missing without the patch.
"""

import functools
from types import FrameType
from typing import Any, Dict, List

from ...errors import note, warn
from ..detect import askers, evidence
from ..engine.journal import Journal
from ..engine.old_names import OldMember

_OLD_ARGUMENTS = {"batch_size", "embeddings_data", "embeddings_layer_names", "write_grads"}
_NEW_ARGUMENTS = {"profile_batch", "write_steps_per_second"}
_OLD_MEMBERS = ("writer", "_write_logs")
_OLD_STATE = ("merged", "samples_seen", "sess")
_OLD_WRITER = "tensorflow.summary.FileWriter"
_NEW_MEMBERS = {"_log_write_dir", "_train_dir", "_train_step", "_train_writer", "_val_writer"}
_HOOKS_CALLED_BY_CLASS = ("on_batch_end", "on_epoch_end", "on_train_end", "set_model")
_HOOKS_WITH_LOGS = ("on_batch_end", "on_epoch_end", "on_train_batch_end")
# Today's callback never calls these, each of which has a successor.
_UNCALLED_HOOKS = {
    "_write_logs": "on_epoch_end",
    "on_batch_begin": "on_train_batch_begin",
    "on_batch_end": "on_train_batch_end",
}


def adapt(callbacks: Any, journal: Journal) -> None:
    """`callbacks` is the module of that name in some Keras."""
    new_class: Any = getattr(callbacks, "TensorBoard", object)
    if "_log_weights" not in vars(new_class) or "writer" in vars(new_class):
        return  # This Keras still has the old callback, or has been adapted under another name.
    _Converter(callbacks, journal).install()
    _give_numpy_numbers(callbacks, journal)


class _Converter:
    """Watches the callbacks of one Keras, and changes the class of those that need the old one."""

    def __init__(self, callbacks: Any, journal: Journal) -> None:
        self._base = callbacks.Callback
        self._new_class = callbacks.TensorBoard
        self._journal = journal
        self._has_converted = False

    def install(self) -> None:
        new_init = self._new_class.__init__
        new_begin = self._new_class.on_train_begin

        @functools.wraps(new_init)
        def init(callback: Any, *args: Any, **keywords: Any) -> None:
            subclasses = self._subclasses(type(callback))
            reason = _reason_to_convert(subclasses, args, keywords)
            if reason or not isinstance(callback, self._new_class):
                self._convert(callback, reason).__init__(callback, *args, **keywords)
            else:
                _warn_of_uncalled_hooks(subclasses)
                new_init(callback, *args, **keywords)

        @functools.wraps(new_begin)
        def on_train_begin(callback: Any, *args: Any, **keywords: Any) -> Any:
            # Keras prepares this writer in `set_model`, and would now fail for want of it.
            if hasattr(callback, "_train_writer"):
                return new_begin(callback, *args, **keywords)
            self._convert(callback, "replaces set_model, which makes today's writers")
            return None

        self._journal.set(self._new_class, "__init__", init)
        if hasattr(self._new_class, "_train_writer"):
            self._journal.set(self._new_class, "on_train_begin", on_train_begin)
        for name in (*_OLD_MEMBERS, *_OLD_STATE):
            get = functools.partial(self._convert_and_get, name)
            self._journal.set(self._new_class, name, OldMember(name, get, shows=_is_real_use))

    def _convert_and_get(self, name: str, callback: Any) -> Any:
        model = callback.model
        old_class = self._convert(callback, f"is asked for its {name}")
        if model is not None:
            old_class.set_model(callback, model)
        # The question may have come through `super()`, so a subclass's own member is passed over.
        member = getattr(old_class, name, None)
        return member.__get__(callback) if callable(member) else getattr(callback, name)

    def _convert(self, callback: Any, reason: str) -> Any:
        """Put the old class in the place of Keras's own among the callback's ancestors."""
        from .keras_callback import old_class, rebase

        old = old_class(self._base)
        if isinstance(callback, self._new_class):
            name = type(callback).__name__
            _note_once(f"{name} {reason}, so it logs as Keras 2.2's callback did")
            callback.__class__ = rebase(type(callback), self._new_class, old)
        if not self._has_converted:
            self._has_converted = True
            for hook in _HOOKS_CALLED_BY_CLASS:
                self._journal.set(self._new_class, hook, self._either_hook(hook, old))
        return old

    def _either_hook(self, name: str, old: type) -> Any:
        """A converted subclass may still call its parent as `TensorBoard.set_model(self, ...)`."""
        new_hook = getattr(self._new_class, name)

        @functools.wraps(new_hook)
        def hook(callback: Any, *args: Any, **keywords: Any) -> Any:
            chosen = getattr(old, name) if isinstance(callback, old) else new_hook
            return chosen(callback, *args, **keywords)

        return hook

    def _subclasses(self, cls: type) -> List[type]:
        """The program's own ancestors of a callback, mixins included."""
        return [each for each in cls.__mro__ if each not in self._new_class.__mro__]


_note_once = functools.lru_cache(maxsize=None)(note)


def _reason_to_convert(subclasses: List[type], args: Any, keywords: Dict[str, Any]) -> str:
    """The hooks are read in advance, since today's Keras would never call some of them."""
    if not subclasses:
        return _old_argument(args, keywords)
    from ..detect import classes

    members = _members_of(subclasses)
    hooks = [name for name in members if name.startswith(("on_", "set_", "__init", "_write_logs"))]
    needed = classes.needed_members(subclasses, hooks)
    if needed & _NEW_MEMBERS:
        return ""
    reasons = [_old_argument(args, keywords)]
    reasons += [f"uses self.{name}" for name in _OLD_MEMBERS if name in needed]
    reasons += ["makes a tf.summary.FileWriter"] * (_OLD_WRITER in needed)
    uncalled = _overridden_hooks(subclasses)
    reasons += [f"has {name}" for name, hook in uncalled.items() if not classes.has_source(hook)]
    return next(filter(None, reasons), "")


def _old_argument(args: Any, keywords: Dict[str, Any]) -> str:
    has_batch_size = len(args) > 2 and type(args[2]) is int and args[2] > 1
    old = ["batch_size"] * has_batch_size + sorted(_OLD_ARGUMENTS & set(keywords))
    return f"is given {old[0]}" if old and not _NEW_ARGUMENTS & set(keywords) else ""


def _is_real_use(name: str, caller: FrameType) -> bool:
    return askers.Asker(caller).uses(name)


def _overridden_hooks(subclasses: List[type]) -> Dict[str, Any]:
    members = _members_of(subclasses)
    return {name: members[name] for name in _UNCALLED_HOOKS if _is_function(members.get(name))}


def _warn_of_uncalled_hooks(subclasses: List[type]) -> None:
    for name, hook in _overridden_hooks(subclasses).items():
        from ..detect import classes

        others = [member for key, member in _members_of(subclasses).items() if key != name]
        if not classes.does_nothing(hook) and name not in classes.looked_up_by(others):
            warn(
                f"{subclasses[0].__name__}.{name} will never be called by this Keras's TensorBoard "
                f"callback; move its work to {_UNCALLED_HOOKS[name]}"
            )


def _members_of(classes: List[type]) -> Dict[str, Any]:
    return {name: member for cls in reversed(classes) for name, member in vars(cls).items()}


def _is_function(member: Any) -> bool:
    return hasattr(member, "__code__")


def _give_numpy_numbers(callbacks: Any, journal: Journal) -> None:
    """Let any callback call `logs["loss"].item()`, as Keras once passed numpy's numbers."""
    base = callbacks.Callback
    lambda_init = callbacks.LambdaCallback.__init__

    def on_subclass(cls: Any, **keywords: Any) -> None:
        super(base, cls).__init_subclass__(**keywords)
        if cls.__module__.partition(".")[0] not in evidence.PORTED_PACKAGES:
            _wrap_hooks(cls)

    @functools.wraps(lambda_init)
    def init_with_functions(callback: Any, *args: Any, **keywords: Any) -> None:
        lambda_init(callback, *args, **keywords)
        _wrap_hooks(callback)

    journal.set(base, "__init_subclass__", classmethod(on_subclass))  # type: ignore[arg-type]
    journal.set(callbacks.LambdaCallback, "__init__", init_with_functions)


def _wrap_hooks(owner: Any) -> None:
    for name in set(_HOOKS_WITH_LOGS) & set(vars(owner)):
        from ..detect import classes

        if classes.may_look_up(vars(owner)[name], "item"):
            from .keras_logs import with_numpy_numbers

            setattr(owner, name, with_numpy_numbers(vars(owner)[name]))
