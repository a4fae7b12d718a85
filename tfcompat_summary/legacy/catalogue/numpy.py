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
# `numpy.lib` had these names of the top level too.
_IN_LIB = """
    angle append apply_along_axis apply_over_axes array_split asarray_chkfinite average bartlett
    bincount blackman broadcast_arrays broadcast_to c_ column_stack common_type copy corrcoef cov
    delete diag diag_indices diag_indices_from diagflat diff digitize dsplit dstack ediff1d
    expand_dims extract eye fill_diagonal fix flip fliplr flipud fromregex genfromtxt get_include
    gradient hamming hanning histogram histogram2d histogram_bin_edges histogramdd hsplit i0 imag
    index_exp info insert interp intersect1d iscomplex iscomplexobj isin isneginf isposinf isreal
    isrealobj issubdtype iterable ix_ kaiser kron load loadtxt mask_indices median meshgrid mgrid
    mintypecode nan_to_num nanargmax nanargmin nancumprod nancumsum nanmax nanmean nanmedian nanmin
    nanpercentile nanprod nanquantile nanstd nansum nanvar ndenumerate ndindex ogrid packbits pad
    percentile piecewise place poly poly1d polyadd polyder polydiv polyfit polyint polymul polysub
    polyval put_along_axis quantile r_ ravel_multi_index real real_if_close roots rot90 s_ save
    savetxt savez savez_compressed select setdiff1d setxor1d sinc sort_complex split take_along_axis
    tile tri tril tril_indices tril_indices_from trim_zeros triu triu_indices triu_indices_from
    typename union1d unique unpackbits unravel_index unwrap vander vectorize vsplit
"""
_SOURCES = {
    **{f"lib.{name}": f"numpy:{name}" for name in _IN_LIB.split()},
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
