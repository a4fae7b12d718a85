"""The calls that numpy 1.18 took, and that today's refuses or reads otherwise."""

from typing import Tuple

from ..engine.rows import (
    ABSTRACT_TYPE,
    ANY_ARRAY,
    CALL,
    DIFFERS,
    FAILS,
    FORMAT,
    GENERATOR,
    MAY_FAIL,
    METHOD,
    NAME,
    STORE,
    Change,
)
from . import SHIMS

_OURS = f"{SHIMS}.numpy_calls"

ABSTRACT_TYPES = {
    **dict.fromkeys(("integer", "signedinteger"), "int_"),
    **dict.fromkeys(("floating", "inexact", "number"), "float64"),
    "character": "bytes_",
    "complexfloating": "complex128",
    "unsignedinteger": "uint",
}


def _in(module: str, names: str) -> Tuple[str, ...]:
    return tuple(f"{module}.{name}" for name in names.split())


_MAKERS = _in("numpy", "array asarray asanyarray")
_TAKE_ROWS = (
    *_MAKERS,
    *_in("numpy", "append array_split copy delete ndim save savez savez_compressed shape size"),
    *_in("numpy", "mean reshape squeeze sum transpose"),
    *_in("numpy.random", "choice permutation"),
)
_TAKE_NUMBERS = (
    *_in("builtins", "complex float int"),
    *_in("math", "acos asin atan atan2 ceil cos exp fabs floor hypot isinf isnan log log10 log2"),
    *_in("math", "pow sin sqrt tan tanh"),
)
_TAKE_TYPES = (
    *_MAKERS,
    *_in("numpy", "arange dtype empty empty_like eye full full_like linspace ndarray ones"),
    *_in("numpy", "ones_like zeros zeros_like"),
    ".astype",
)
_NOT_A_NUMBER = "only 0-dimensional arrays"

CHANGES = [
    Change(
        form=CALL,
        names=_TAKE_ROWS,
        what="made an array of objects from rows of unlike shapes",
        source=f"{_OURS}:with_ragged_rows",
        effect=MAY_FAIL,
        error="inhomogeneous shape",
        sign=ANY_ARRAY,
        since=("numpy", "1.24"),
    ),
    Change(
        form=CALL,
        names=("numpy.array",),
        what="copied only where it had to",
        source=f"{_OURS}:copying_if_needed",
        effect=MAY_FAIL,
        error="Unable to avoid copy",
        sign="copy=False",
        spelled_today="copy=None",
        since=("numpy", "2.0"),
    ),
    Change(
        form=CALL,
        names=_TAKE_NUMBERS,
        what="took an array of one element as a number",
        source=f"{_OURS}:with_numbers",
        effect=MAY_FAIL,
        error=_NOT_A_NUMBER,
        sign=ANY_ARRAY,
        since=("numpy", "2.4"),
    ),
    Change(
        form=FORMAT,
        names=('"%f" % value',),
        what="took an array of one element as a number",
        source=f"{_OURS}:with_numbers",
        effect=MAY_FAIL,
        error=f"{_NOT_A_NUMBER}|number(?: is required)?, not ",
        since=("numpy", "2.4"),
    ),
    Change(
        form=STORE,
        names=("array[index] = value",),
        what="took an array of one element as a number",
        source=f"{_OURS}:storing_a_number",
        effect=MAY_FAIL,
        error=f"{_NOT_A_NUMBER}|setting an array element with a sequence",
        since=("numpy", "2.4"),
    ),
    Change(
        form=CALL,
        names=("numpy.reshape",),
        what="was the name of `shape=`",
        source=f"{_OURS}:with_shape",
        effect=FAILS,
        error="argument 'newshape'|argument: 'shape'",
        sign="newshape=",
        since=("numpy", "2.4"),
    ),
    Change(
        form=CALL,
        names=_in("numpy", "nanpercentile nanquantile percentile quantile"),
        what="was the name of `method=`",
        source=f"{_OURS}:with_method",
        effect=FAILS,
        error="argument 'interpolation'",
        sign="interpolation=",
        since=("numpy", "2.4"),
    ),
    Change(
        form=CALL,
        names=_TAKE_TYPES,
        what="took an abstract type, such as `np.integer`, for its widest common kind",
        source=f"{_OURS}:with_concrete_types",
        effect=FAILS,
        error="Converting .* to a dtype",
        sign=ABSTRACT_TYPE,
        since=("numpy", "2.3"),
    ),
    Change(
        form=CALL,
        names=_in("numpy", "column_stack dstack hstack stack vstack"),
        what="took a generator, or a dict's values",
        source=f"{_OURS}:with_a_list",
        effect=MAY_FAIL,
        error="arrays to stack must be passed as",
        sign=ANY_ARRAY,
        since=("numpy", "1.25"),
    ),
    Change(
        form=CALL,
        names=("numpy.sum",),
        what="took a generator",
        source=f"{_OURS}:summed_by_python",
        effect=FAILS,
        error=r"Calling np\.sum\(generator\)",
        sign=GENERATOR,
        since=("numpy", "2.4"),
    ),
    Change(
        form=CALL,
        names=("numpy.linspace",),
        what="took a float for the count, until 1.18",
        source=f"{_OURS}:with_a_whole_count",
        effect=MAY_FAIL,
        error="interpreted as an integer",
        sign=ANY_ARRAY,
        since=("numpy", "1.18"),
    ),
    Change(
        form=CALL,
        names=("numpy.fromstring",),
        what="read bytes",
        source=f"{_OURS}:from_buffer",
        effect=MAY_FAIL,
        error="binary mode of fromstring|requires a non-empty 'sep'",
        since=("numpy", "2.3"),
    ),
    Change(
        form=CALL,
        names=("numpy.load",),
        what="read objects from a `.npy` file, until 1.16; here only arrays and plain data",
        source=f"{_OURS}:loading_plain_objects",
        effect=MAY_FAIL,
        error="Object arrays cannot be loaded",
        since=("numpy", "1.16.3"),
    ),
    *(
        Change(
            form=METHOD,
            names=(name,),
            what="was a method of arrays",
            source=f"{_OURS}:{name}",
            effect=FAILS,
            since=("numpy", release),
        )
        for name, release in {"itemset": "2.0", "ptp": "2.0", "tostring": "2.3"}.items()
    ),
    *(
        Change(
            form=NAME,
            names=(f"numpy.{name}",),
            what=f"was Python's `{builtin}`",
            source=f"builtins:{builtin}",
            effect=DIFFERS,
            since=("numpy", "2.0"),
        )
        for name, builtin in {"bool": "bool", "long": "int"}.items()
    ),
]
