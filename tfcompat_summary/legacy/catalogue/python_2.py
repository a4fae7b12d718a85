"""Python 2's names, in files that Python 3 can parse."""

from ..engine.rows import FAILS, FOR_OLD_CODE, MAY_FAIL, METHOD, NAME, Change, Row
from . import PYTHON_2, SHIMS

_OURS = f"{SHIMS}.python_2"
_SOURCES = {
    "itertools.ifilter": "builtins:filter",
    "itertools.ifilterfalse": "itertools:filterfalse",
    "itertools.imap": "builtins:map",
    "itertools.izip": "builtins:zip",
    "itertools.izip_longest": "itertools:zip_longest",
    "string.letters": "string:ascii_letters",
    "string.lowercase": "string:ascii_lowercase",
    "string.uppercase": "string:ascii_uppercase",
    "urllib.urlretrieve": "urllib.request:urlretrieve",
}
_MODULES = {"ConfigParser": "configparser", "Queue": "queue", "cPickle": "pickle"}
_NAMES = {
    "basestring": "builtins:str",
    "long": "builtins:int",
    "raw_input": "builtins:input",
    "reduce": "functools:reduce",
    "reload": "importlib:reload",
    "sys.maxint": "sys:maxsize",
    "unichr": "builtins:chr",
    "unicode": "builtins:str",
    "xrange": "builtins:range",
}

ROWS = [
    *(Row(path, (source,), when=FOR_OLD_CODE, era=PYTHON_2) for path, source in _SOURCES.items()),
    *(Row(f"{old}.*", stand_in=new, era=PYTHON_2) for old, new in _MODULES.items()),
    *(
        Row(f"cPickle.{name}", stand_in=f"{_OURS}:{name}", era=PYTHON_2)
        for name in ("load", "loads")
    ),
]

CHANGES = [
    *(
        Change(
            form=NAME,
            names=(name,),
            what=f"was Python 2's name for `{source.replace('builtins:', '').replace(':', '.')}`",
            source=source,
            effect=FAILS,
        )
        for name, source in _NAMES.items()
    ),
    *(
        Change(
            form=METHOD,
            names=(name,),
            what="was a method of dicts, in Python 2",
            source=f"{_OURS}:{name}",
            effect=FAILS,
        )
        for name in ("has_key", "iteritems", "iterkeys", "itervalues")
    ),
    Change(
        form=METHOD,
        names=("next",),
        what="was a method of all iterators, in Python 2",
        source=f"{_OURS}:next_of",
        effect=MAY_FAIL,
    ),
]
