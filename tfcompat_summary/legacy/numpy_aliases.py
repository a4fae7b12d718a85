"""The aliases that numpy removed in 1.24 and since."""

from typing import Any

from .engine.rows import ON_USE, Row

_SOURCES = {
    **{name: f"builtins:{name}" for name in ("bool", "complex", "float", "int", "object", "str")},
    "long": "builtins:int",
    "unicode": "builtins:str",
    "math": "math",
    "warnings": "warnings",
    **dict.fromkeys(("Inf", "Infinity", "PINF", "infty"), "numpy:inf"),
    **dict.fromkeys(("NAN", "NaN"), "numpy:nan"),
    "NINF": f"{__name__}:MINUS_INFINITY",
    "bool8": "numpy:bool_",
    "complex_": "numpy:complex128",
    "float_": "numpy:float64",
    "int0": "numpy:intp",
    "string_": "numpy:bytes_",
    "unicode_": "numpy:str_",
    "alltrue": "numpy:all",
    "asfarray": f"{__name__}:asfarray",
    "asscalar": f"{__name__}:asscalar",
    "cumproduct": "numpy:cumprod",
    "mat": "numpy:asmatrix",
    "product": "numpy:prod",
    "round_": "numpy:round",
    "row_stack": "numpy:vstack",
    "sometrue": "numpy:any",
    "trapz": "numpy:trapezoid",
}

ROWS = [Row(f"numpy.{name}", (source,), when=ON_USE) for name, source in _SOURCES.items()]

MINUS_INFINITY = float("-inf")


def asscalar(a: Any) -> Any:
    return a.item()


def asfarray(a: Any, dtype: Any = float) -> Any:
    import numpy as np

    return np.asarray(a, dtype if np.issubdtype(dtype, np.inexact) else float)
