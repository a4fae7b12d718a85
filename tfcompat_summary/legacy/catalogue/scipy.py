"""What scipy 1.2 had and today's lacks, from a census (docs/census.md). Its images are apart."""

from ..engine.rows import FOR_OLD_CODE, Row
from . import SHIMS

_OURS = f"{SHIMS}.old_scipy"

# scipy's top level had all of numpy's names.
_FROM_NUMPY = """
    absolute add all allclose amax amin angle any append apply_along_axis apply_over_axes arange
    arccosh arcsinh arctan arctan2 argmax argmin argpartition argsort argwhere around array
    array2string array_equal array_equiv array_repr array_split array_str asanyarray asarray
    asarray_chkfinite ascontiguousarray asfortranarray asmatrix atleast_1d atleast_2d atleast_3d
    average bartlett base_repr binary_repr bincount bitwise_and bitwise_not bitwise_or bitwise_xor
    blackman block bmat bool_ broadcast broadcast_arrays broadcast_to busday_count busday_offset
    busdaycalendar byte c_ can_cast cbrt cdouble ceil character choose clip clongdouble column_stack
    common_type complex128 complex256 complex64 complexfloating compress concatenate conj conjugate
    convolve copy copysign copyto corrcoef correlate cos cosh count_nonzero cov cross csingle
    cumprod cumsum datetime64 datetime_as_string datetime_data deg2rad degrees delete diag
    diag_indices diag_indices_from diagflat diagonal diff digitize divide divmod dot double dsplit
    dstack dtype e ediff1d einsum einsum_path empty empty_like equal errstate euler_gamma exp exp2
    expand_dims expm1 extract eye fabs fill_diagonal finfo fix flatiter flatnonzero flexible flip
    fliplr flipud float128 float16 float32 float64 float_power floating floor floor_divide fmax fmin
    fmod format_float_positional format_float_scientific frexp frombuffer fromfile fromfunction
    fromiter frompyfunc fromregex fromstring full full_like gcd generic genfromtxt geomspace
    get_include get_printoptions getbufsize geterr geterrcall gradient greater greater_equal half
    hamming hanning heaviside histogram histogram2d histogram_bin_edges histogramdd hsplit hstack
    hypot i0 identity iinfo imag index_exp indices inexact inf info inner insert int16 int32 int64
    int8 int_ intc integer interp intersect1d intp invert is_busday isclose iscomplex iscomplexobj
    isfinite isfortran isin isinf isnan isnat isneginf isposinf isreal isrealobj isscalar issubdtype
    iterable ix_ kaiser kron lcm ldexp left_shift less less_equal lexsort linspace little_endian
    load loadtxt log1p logaddexp logaddexp2 logical_and logical_not logical_or logical_xor logspace
    longdouble longlong mask_indices matmul matrix maximum may_share_memory mean median memmap
    meshgrid mgrid min_scalar_type minimum mintypecode mod modf moveaxis multiply nan nan_to_num
    nanargmax nanargmin nancumprod nancumsum nanmax nanmean nanmedian nanmin nanpercentile nanprod
    nanquantile nanstd nansum nanvar ndarray ndenumerate ndim ndindex nditer negative nested_iters
    newaxis nextafter nonzero not_equal number ogrid ones ones_like outer packbits pad partition
    percentile pi piecewise place poly poly1d polyadd polyder polydiv polyfit polyint polymul
    polysub polyval positive printoptions prod promote_types ptp put put_along_axis putmask quantile
    r_ rad2deg radians ravel ravel_multi_index real real_if_close recarray reciprocal record
    remainder repeat require reshape resize result_type right_shift rint roll rollaxis roots rot90
    s_ save savetxt savez savez_compressed ScalarType sctypeDict searchsorted select
    set_printoptions setbufsize setdiff1d seterr seterrcall setxor1d shape shares_memory short sign
    signbit signedinteger sin sinc single sinh size sort sort_complex spacing split square squeeze
    stack std subtract sum swapaxes take take_along_axis tan tanh tensordot tile timedelta64 trace
    transpose tri tril tril_indices tril_indices_from trim_zeros triu triu_indices triu_indices_from
    true_divide trunc typecodes typename ubyte ufunc uint uint16 uint32 uint64 uint8 uintc uintp
    ulonglong union1d unique unpackbits unravel_index unsignedinteger unwrap ushort vander var vdot
    vectorize void vsplit vstack where zeros zeros_like
"""
_COMPLEX_AWARE = "arccos arcsin arctanh log log10 log2 logn power sqrt"
_WINDOWS = """
    barthann bartlett blackman blackmanharris bohman boxcar chebwin cosine exponential flattop
    gaussian general_gaussian hamming hann kaiser nuttall parzen triang tukey
"""
_EIGEN = "ArpackError ArpackNoConvergence eigs eigsh"
_SOLVERS = "MatrixRankWarning factorized spilu splu spsolve spsolve_triangular use_solver"
_ITERATIVE = "bicg bicgstab cg cgs gmres qmr"

# For each old module, the module that has its names now.
_MOVED = [
    ("scipy", "numpy", _FROM_NUMPY),
    ("scipy", "numpy.emath", _COMPLEX_AWARE),
    ("scipy", "numpy.random", "rand randn"),
    ("scipy", "numpy.fft", "ifft"),
    ("scipy.linalg", "numpy", "kron tri tril triu"),
    ("scipy.misc", "scipy.interpolate", "pade"),
    ("scipy.misc", "scipy.special", "factorial2 factorialk"),
    ("scipy.signal", "scipy.signal.windows", _WINDOWS),
    ("scipy.sparse.linalg.dsolve.linsolve", "scipy.sparse.linalg", _SOLVERS),
    ("scipy.sparse.linalg.eigen.arpack", "scipy.sparse.linalg", _EIGEN),
    ("scipy.sparse.linalg.isolve.iterative", "scipy.sparse.linalg", _ITERATIVE),
]
_SOURCES = {
    **{f"{old}.{name}": f"{new}:{name}" for old, new, names in _MOVED for name in names.split()},
    **dict.fromkeys(("scipy.Inf", "scipy.Infinity", "scipy.infty"), "numpy:inf"),
    **dict.fromkeys(("scipy.NAN", "scipy.NaN"), "numpy:nan"),
    "scipy.integrate.cumtrapz": "scipy.integrate:cumulative_trapezoid",
    "scipy.integrate.simps": f"{_OURS}:simps",
    "scipy.integrate.trapz": "scipy.integrate:trapezoid",
    "scipy.linalg.pinv2": f"{_OURS}:pinv2",
    "scipy.mat": "numpy:asmatrix",
    "scipy.signal.hanning": "scipy.signal.windows:hann",
    "scipy.signal.windows.hanning": "scipy.signal.windows:hann",
    "scipy.spatial.distance.matching": "scipy.spatial.distance:hamming",
    "scipy.special.btdtr": "scipy.special:betainc",
    "scipy.special.btdtri": "scipy.special:betaincinv",
    "scipy.special.sph_harm": f"{_OURS}:sph_harm",
    "scipy.stats.binom_test": f"{_OURS}:binom_test",
    "scipy.stats.frechet_l": "scipy.stats:weibull_max",
    "scipy.stats.frechet_r": "scipy.stats:weibull_min",
    "scipy.stats.gilbrat": "scipy.stats:gibrat",
    "scipy.stats.itemfreq": f"{_OURS}:itemfreq",
    "scipy.stats.trapz": "scipy.stats:trapezoid",
}

ROWS = [Row(path, (source,), when=FOR_OLD_CODE) for path, source in _SOURCES.items()]
