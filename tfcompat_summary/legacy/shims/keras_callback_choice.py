"""Turns a TensorBoard callback into Keras 2.2's, if it does what only that one allows.

Keras's own class stays in place. A callback becomes the old one when it is given old arguments,
or uses a `writer` or `_write_logs` that it does not have.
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
    _Choice(callbacks).install(journal)
    _give_numpy_numbers(callbacks, journal)


class _Choice:
    def __init__(self, callbacks: Any) -> None:
        self._base = callbacks.Callback
        self._new_class = callbacks.TensorBoard

    def install(self, journal: Journal) -> None:
        new_init = self._new_class.__init__
        new_begin = self._new_class.on_train_begin

        @functools.wraps(new_init)
        def init(callback: Any, *args: Any, **keywords: Any) -> None:
            reason = _old_argument(args, keywords) or self._missing_member(type(callback))
            if reason:
                self._make_old(callback, reason).__init__(callback, *args, **keywords)
            else:
                _warn_of_uncalled_hooks(self._subclasses(type(callback)))
                new_init(callback, *args, **keywords)

        @functools.wraps(new_begin)
        def on_train_begin(callback: Any, *args: Any, **keywords: Any) -> Any:
            # Keras makes its writers in `set_model`, and would now fail for want of them.
            if hasattr(callback, "_writers") or hasattr(callback, "_train_writer"):
                return new_begin(callback, *args, **keywords)
            self._make_old(callback, "replaces set_model, and so has no writer of today's kind")
            return None

        journal.set(self._new_class, "__init__", init)
        journal.set(self._new_class, "on_train_begin", on_train_begin)
        for name in (*_OLD_MEMBERS, *_OLD_STATE):
            member = OldMember(name, get=functools.partial(self._use, name), shows=_is_real_use)
            journal.set(self._new_class, name, member)

    def _missing_member(self, cls: type) -> str:
        """Read the class in advance, since Keras never calls some hooks that would use these."""
        subclasses = self._subclasses(cls)
        if not subclasses:
            return ""
        from ..detect import classes

        needed = classes.needed_members(subclasses)
        for name in filter(needed.__contains__, _OLD_MEMBERS):
            return f"uses self.{name}"
        for name, hook in _overridden_hooks(subclasses).items():
            if not classes.has_source(hook):
                return f"has {name}"
        return ""

    def _use(self, name: str, callback: Any) -> Any:
        model = callback.model
        old_class = self._make_old(callback, f"is asked for its {name}")
        if model is not None:
            old_class.set_model(callback, model)
        # The question may have come through `super()`, so a subclass's own member is passed over.
        member = getattr(old_class, name, None)
        return member.__get__(callback) if callable(member) else getattr(callback, name)

    def _make_old(self, callback: Any, reason: str) -> Any:
        from .keras_callback import old_class, rebase

        _note_once(f"{type(callback).__name__} {reason}, so it logs as Keras 2.2's callback did")
        old = old_class(self._base)
        callback.__class__ = rebase(type(callback), self._new_class, old)
        return old

    def _subclasses(self, cls: type) -> List[type]:
        """The program's own ancestors of a callback, mixins included."""
        return [each for each in cls.__mro__ if each not in self._new_class.__mro__]


_note_once = functools.lru_cache(maxsize=None)(note)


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
