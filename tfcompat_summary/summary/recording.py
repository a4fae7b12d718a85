"""Passes a `summary` call to the default writer, with the default step and condition."""

from typing import Any, Callable

from ..encoders.value import refusal
from ..environment.optional import imported
from ..environment.quirks import eager_test, name_scope, v1
from ..errors import WarnOnce
from ..graphs.symbolic import must_defer
from ..values import check_tag, is_tensorflow_value, to_number
from ..writer import RunWriter, run_writer_of
from ..writer.defaults import current

_V2_OPS = "_SUMMARY_V2"  # `tf.compat.v1.summary.all_v2_summary_ops` returns this collection.

_warn = WarnOnce()


def condition() -> Any:
    """Whether to record: a bool, or in a graph perhaps a tensor."""
    writer = current.writer
    if writer is None or run_writer_of(writer).options is None or current.is_later_replica:
        return False
    given = current.condition
    if callable(given):
        given = given()
    if type(given) is bool or (is_tensorflow_value(given) and _is_symbolic(given, step=0)):
        return given
    return given is None or bool(to_number("record_if", given, "condition"))


def record(write: Callable[..., Any], name: str, data: Any, step: Any, *options: Any) -> Any:
    """Call `write(run, tag, data, step, *options)`, or in a graph return an op that does."""
    is_wanted = condition()
    if is_wanted is False:
        if current.writer is None and current.condition is not False:
            _warn(
                f"tag {name!r}: nothing is written, because this thread has no default writer; "
                "use `with writer.as_default():` or writer.set_as_default()",
                "no writer",
            )
        # A TF 1 program needs something to give to `session.run`.
        return _is_symbolic(data, step) and imported("tensorflow").constant(False)

    run = run_writer_of(current.writer)
    tag = name
    if step is None:
        step = current.step
        if step is None and run.default_step is None:
            raise refusal(name, "no step is set; give step=, or as_default(step=), or set_step()")
    scope = name_scope()
    if scope is not None:
        tag = f"{scope}/{check_tag(name)}" if scope else name
        if is_wanted is not True or must_defer(data, step):
            if write is write_scalar:
                op = run.defer_scalar(tag, data, step, None, is_wanted)
            else:
                op = run.defer(tag, _write_if, is_wanted, write, run, tag, data, step, *options)
            v1(imported("tensorflow")).add_to_collection(_V2_OPS, op)
            return op
    elif current.scope:
        tag = current.scope + check_tag(name)
    write(run, tag, data, step, *options)
    return True


def write_scalar(run: RunWriter, tag: str, data: Any, step: Any) -> None:
    run.write_scalar(tag, data, step, None)  # A keyword for the wall time would be slower.


def _write_if(is_wanted: Any, write: Callable[..., Any], *arguments: Any) -> None:
    if is_wanted:
        write(*arguments)


def _is_symbolic(value: Any, step: Any) -> bool:
    tf = imported("tensorflow")
    return tf is not None and not eager_test(tf)() and must_defer(value, step)
