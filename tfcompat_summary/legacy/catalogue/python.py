"""What Python 3.6 had, and later versions have removed."""

from ..engine.rows import ANY_ARRAY, CALL, FAILS, FOR_OLD_CODE, MAY_FAIL, METHOD, Change, Row
from . import SHIMS

_OURS = f"{SHIMS}.old_python"
_ABSTRACT_CLASSES = """
    AsyncGenerator AsyncIterable AsyncIterator Awaitable Callable Collection Container Coroutine
    Generator Hashable ItemsView Iterable Iterator KeysView Mapping MappingView MutableMapping
    MutableSequence MutableSet Reversible Sequence Set Sized ValuesView
"""
_SOURCES = {
    **{f"collections.{name}": f"collections.abc:{name}" for name in _ABSTRACT_CLASSES.split()},
    "base64.decodestring": "base64:decodebytes",
    "base64.encodestring": "base64:encodebytes",
    "configparser.SafeConfigParser": "configparser:ConfigParser",
    "fractions.gcd": f"{_OURS}:gcd",
    "inspect.ArgSpec": f"{_OURS}:ArgSpec",
    "inspect.getargspec": f"{_OURS}:getargspec",
    "time.clock": f"{_OURS}:clock",
}
# setuptools brings the whole of distutils. These are the parts that programs use as they run.
_DISTUTILS = {
    "dir_util": ("copy_tree", "mkpath"),
    "spawn": ("find_executable",),
    "util": ("strtobool",),
    "version": ("LooseVersion", "StrictVersion"),
}

ROWS = [
    *(Row(path, (source,), when=FOR_OLD_CODE) for path, source in _SOURCES.items()),
    *(
        Row(f"distutils.{module}.{name}", stand_in=f"{SHIMS}.distutils:{name}")
        for module, names in _DISTUTILS.items()
        for name in names
    ),
    *(
        Row(f"imp.{name}", stand_in=f"{SHIMS}.imp:{name}")
        for name in ("PKG_DIRECTORY", "PY_SOURCE", "find_module", "load_module", "load_source")
    ),
    Row("imp.new_module", stand_in="types:ModuleType"),
    Row("imp.reload", stand_in="importlib:reload"),
]

CHANGES = [
    Change(
        form=CALL,
        names=("random.sample",),
        what="took a set, or a dict's keys",
        source=f"{_OURS}:with_a_tuple",
        effect=MAY_FAIL,
        error="Population must be a sequence",
        since=("python", "3.11"),
    ),
    Change(
        form=CALL,
        names=("random.randint", "random.randrange"),
        what="took floats that are whole numbers",
        source=f"{_OURS}:with_whole_numbers",
        effect=MAY_FAIL,
        error="interpreted as an integer",
        sign=ANY_ARRAY,
        since=("python", "3.12"),
    ),
    Change(
        form=METHOD,
        names=("isAlive",),
        what="was a method of threads",
        source=f"{_OURS}:is_alive",
        effect=FAILS,
        since=("python", "3.9"),
    ),
]
