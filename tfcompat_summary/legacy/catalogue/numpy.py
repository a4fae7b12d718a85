"""The aliases that numpy removed in 1.24 and since."""

from ..engine.rows import FOR_OLD_CODE, Row
from . import SHIMS

_OURS = f"{SHIMS}.old_arrays"
_SOURCES = {
    **{name: f"builtins:{name}" for name in ("bool", "complex", "float", "int", "object", "str")},
    "long": "builtins:int",
    "unicode": "builtins:str",
    "math": "math",
    "warnings": "warnings",
    **dict.fromkeys(("Inf", "Infinity", "PINF", "infty"), "numpy:inf"),
    **dict.fromkeys(("NAN", "NaN"), "numpy:nan"),
    "NINF": f"{_OURS}:MINUS_INFINITY",
    "bool8": "numpy:bool_",
    "complex_": "numpy:complex128",
    "float_": "numpy:float64",
    "int0": "numpy:intp",
    "string_": "numpy:bytes_",
    "unicode_": "numpy:str_",
    "alltrue": "numpy:all",
    "asfarray": f"{_OURS}:asfarray",
    "asscalar": f"{_OURS}:asscalar",
    "cumproduct": "numpy:cumprod",
    "mat": "numpy:asmatrix",
    "product": "numpy:prod",
    "round_": "numpy:round",
    "row_stack": "numpy:vstack",
    "sometrue": "numpy:any",
    "trapz": "numpy:trapezoid",
}

ROWS = [Row(f"numpy.{name}", (source,), when=FOR_OLD_CODE) for name, source in _SOURCES.items()]
