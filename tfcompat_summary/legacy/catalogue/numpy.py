"""What numpy 1.18 had and today's lacks, from a census (docs/census.md)."""

from ..engine.rows import FOR_OLD_CODE, Row
from . import SHIMS

_OURS = f"{SHIMS}.old_arrays"
_REWRITTEN = """
    alen asfarray asscalar cast find_common_type in1d issctype issubclass_ issubsctype
    maximum_sctype msort nbytes obj2sctype sctype2char sctypes
"""
_EXCEPTIONS = """
    AxisError ComplexWarning ModuleDeprecationWarning RankWarning TooHardError
    VisibleDeprecationWarning
"""
_SOURCES = {
    **{name: f"{_OURS}:{name}" for name in _REWRITTEN.split()},
    **{name: f"numpy.exceptions:{name}" for name in _EXCEPTIONS.split()},
    **{name: f"builtins:{name}" for name in ("bool", "complex", "float", "int", "object", "str")},
    "long": "builtins:int",
    "unicode": "builtins:str",
    "math": "math",
    "warnings": "warnings",
    **dict.fromkeys(("Inf", "Infinity", "PINF", "infty"), "numpy:inf"),
    **dict.fromkeys(("NAN", "NaN"), "numpy:nan"),
    "NINF": f"{_OURS}:MINUS_INFINITY",
    "NZERO": f"{_OURS}:MINUS_ZERO",
    "PZERO": f"{_OURS}:ZERO",
    **dict.fromkeys(("clongfloat", "longcomplex"), "numpy:clongdouble"),
    "bytes0": "numpy:bytes_",
    "cfloat": "numpy:complex128",
    "longfloat": "numpy:longdouble",
    "object0": "numpy:object_",
    "singlecomplex": "numpy:complex64",
    "str0": "numpy:str_",
    "typeDict": "numpy:sctypeDict",
    "uint0": "numpy:uintp",
    "void0": "numpy:void",
    "bool8": "numpy:bool_",
    "complex_": "numpy:complex128",
    "float_": "numpy:float64",
    "int0": "numpy:intp",
    "string_": "numpy:bytes_",
    "unicode_": "numpy:str_",
    "alltrue": "numpy:all",
    "DataSource": "numpy.lib.npyio:DataSource",
    "byte_bounds": "numpy.lib.array_utils:byte_bounds",
    "chararray": "numpy.char:chararray",
    "compare_chararrays": "numpy.char:compare_chararrays",
    "fastCopyAndTranspose": f"{_OURS}:transposed_copy",
    "format_parser": "numpy.rec:format_parser",
    "loads": "pickle:loads",
    "ndfromtxt": "numpy:genfromtxt",
    "safe_eval": "ast:literal_eval",
    "cumproduct": "numpy:cumprod",
    "mat": "numpy:asmatrix",
    "product": "numpy:prod",
    "round_": "numpy:round",
    "row_stack": "numpy:vstack",
    "sometrue": "numpy:any",
    "trapz": "numpy:trapezoid",
}

ROWS = [Row(f"numpy.{name}", (source,), when=FOR_OLD_CODE) for name, source in _SOURCES.items()]
ROWS += [
    Row(f"numpy.linalg.linalg.{name}", (f"numpy.linalg:{name}",), when=FOR_OLD_CODE)
    for name in ("LinAlgError", "det", "eig", "inv", "norm", "pinv", "solve", "svd")
]
