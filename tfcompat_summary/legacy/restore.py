"""Puts the table's names into a real TensorFlow, and into scipy.

TensorFlow's modules can be loaded under several names. `from tensorflow.summary import x`
runs the module behind `tf.summary` again, and binds the new copy in its place. So the
copies that exist are all patched, and entries in `sys.modules` keep more from being made.
"""

import collections
import contextlib
import importlib.util
import re
import sys
import warnings
from typing import Any, Dict, List, Optional

from . import names
from .hooks import after_import
from .journal import Journal
from .modules import MadeModule, resolve

_V1_ROOTS = tuple(f"tensorflow.compat.{root}" for root in ("v1", "v1.compat.v1", "v2.compat.v1"))
# The modules that are made where they are missing. They have no twins under compat.v1.
_MAY_BE_MISSING = ("tensorflow.contrib.", "tensorflow.python.")
_OTHER_SPELLING = (
    r"^(tensorflow(_core)?\._api\.v\d|tensorboard\.summary\._tf)(?=\.)|^tensorflow_core\b"
)


def into_tensorflow(tf: Any, journal: Journal) -> None:
    if not hasattr(tf, "summary"):  # Some other module of that name.
        return
    tf2 = not is_tf1(tf)
    modules = _Modules(tf, journal)
    for name in names.TENSORFLOW:
        if name.path.startswith("tensorflow.contrib.") and not tf2:
            continue  # It is there, and takes seconds to load.
        how = name.how if tf2 else names.ADD
        paths = [name.path]
        if how != names.WRAP and not name.path.startswith(_MAY_BE_MISSING):
            paths += [name.path.replace("tensorflow", root, 1) for root in _V1_ROOTS]
        for path in paths:
            home, _, attribute = path.rpartition(".")
            copies = modules.copies(home, make=path.startswith(_MAY_BE_MISSING))
            done = [_put(each, attribute, name, how, journal) for each in copies]
            if any(done) and path.count(".compat.") < 2:
                journal.restored.append(path)
    if tf2:
        _share_writer_cache(journal)


def _share_writer_cache(journal: Journal) -> None:
    """TensorFlow's hooks hold its own cache. A second live file would hide the first one."""
    from .file_writer import FileWriterCache

    with contextlib.suppress(AttributeError, ImportError):
        theirs = resolve(["tensorflow.python.summary.writer.writer_cache:FileWriterCache"])
        for method in ("get", "clear"):
            journal.set(theirs, method, vars(FileWriterCache)[method])


def is_tf1(tf: Any) -> bool:
    return str(getattr(tf, "__version__", "")).startswith(("0.", "1."))


def _put(module: Any, attribute: str, name: names.Name, how: str, journal: Journal) -> bool:
    if how == names.LAZY:
        module._offer(attribute, name.sources)
        return True
    # Not hasattr, at which TensorFlow 1.15 prints that the name is deprecated.
    if how == names.ADD and (attribute in vars(module) or attribute in dir(module)):
        return False
    try:
        value = resolve(name.sources)
        if how == names.WRAP:
            value = value(getattr(module, attribute))
    except (AttributeError, ImportError):
        return False  # A future TensorFlow may lack one part. The others still serve.
    journal.set(module, attribute, value)
    return True


class _Modules:
    """TensorFlow's modules, by the paths under which programs know them."""

    def __init__(self, tf: Any, journal: Journal) -> None:
        self._journal = journal
        # Up to 2.1 the second is a forwarder, which must stay what it is.
        self._found = {"tensorflow": tf, "tensorflow.python": sys.modules.get("tensorflow.python")}
        self._loaded: Dict[str, List[Any]] = collections.defaultdict(list)
        for name, module in list(sys.modules.items()):
            if name.startswith("tensor") and module is not None and not is_lazy(module):
                self._loaded[re.sub(_OTHER_SPELLING, "tensorflow", name)].append(module)

    def copies(self, path: str, make: bool) -> List[Any]:
        module = self._find(path, make)
        if module is None:
            return []
        return list({id(each): each for each in (module, *self._loaded[path])}.values())

    def _find(self, path: str, make: bool) -> Optional[Any]:
        if path not in self._found:
            package, _, child = path.rpartition(".")
            parents = self.copies(package, make)
            module = getattr(parents[0], child, None) if parents else None
            if make and parents:
                module = module or _import_or_make(path)
                for parent in parents:
                    if child not in vars(parent):
                        self._journal.set(parent, child, module)
            if module is not None:
                self._journal.register(path, module)
            self._found[path] = module
        return self._found[path]


def _import_or_make(path: str) -> Any:
    if path.startswith("tensorflow.python."):
        with contextlib.suppress(ImportError):
            return importlib.import_module(path)
    return MadeModule(path, _explain)


def is_lazy(module: Any) -> bool:
    """Whether it is one of TensorFlow's placeholders, which load a module when touched."""
    return type(module).__name__.endswith("LazyLoader")


def _explain(path: str) -> str:
    return (
        f"{path} is gone, and tfcompat_summary restores only what writes summaries; "
        "the rest needs the version that the program was written for"
    )


def into_scipy(journal: Journal) -> None:
    def add_toimage(misc: Any) -> None:
        if _put(misc, "toimage", names.TOIMAGE, names.ADD, journal):
            journal.restored.append(names.TOIMAGE.path)

    def watch_misc(scipy: Any) -> None:
        if "scipy.misc" not in sys.modules and importlib.util.find_spec("scipy.misc") is None:
            journal.register("scipy.misc", MadeModule("scipy.misc", _explain))
            journal.set(scipy, "misc", sys.modules["scipy.misc"])
        after_import("scipy.misc", add_toimage, journal)
        # Old programs count on other parts of scipy to have imported it.
        with warnings.catch_warnings(), contextlib.suppress(ImportError):
            warnings.simplefilter("ignore", DeprecationWarning)
            importlib.import_module("scipy.misc")

    after_import("scipy", watch_misc, journal)
