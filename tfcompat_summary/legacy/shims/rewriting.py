"""Which files are rewritten as they load, so that their changed calls work as they did.

An old file, as `detect/old_code.py` judges it, gets every changed call rewritten. Any other file of
the program gets only the calls that always fail today, unless a `try` is ready for that. Other
installed packages, files for numba and very long files are left alone.

Tracebacks keep the file's own lines, and `__pycache__` keeps its plain code.
"""

import builtins
import functools
import os
import sys
import threading
from types import CodeType
from typing import Any, List, Optional, Sequence

from ...environment.optional import is_installed_file
from ..detect import askers, changes, evidence, installed, old_code
from ..detect.files import is_standard_file
from ..engine import compiling, layers
from ..engine.hooks import after_import
from ..engine.journal import Journal
from ..engine.rows import FAILS, Change
from . import changed_calls
from .libraries import keras as keras_2

# TensorFlow imports opt_einsum, whose old names would have it parsed at every start.
_NEVER_OLD = {*evidence.PORTED_PACKAGES, *installed.NEVER_OLD, "opt_einsum"}
_LONGEST_FILE = 500_000  # A longer one holds data, and would take many seconds.

_this_thread = threading.local()


def switch_on(journal: Journal) -> None:
    # Keras loads the bytecode of a saved `Lambda` layer without the globals of its module.
    journal.set(builtins, changed_calls.HELPER, changed_calls)
    compiling.revise_files(_revise, journal)
    if "sitecustomize" in sys.modules and not hasattr(sys.modules["__main__"], "__file__"):
        compiling.revise_script(_revise_script, journal)
    after_import(
        "IPython.core.interactiveshell", functools.partial(_enter_ipython, journal), journal
    )


def has_old_option() -> bool:
    return layers.is_applied(keras_2.switch_on)


def _revise_script(code: CodeType, module: str) -> CodeType:
    """The script's folder is not yet on the path, and its imports tell of its age."""
    sys.path.insert(0, os.path.dirname(os.path.realpath(code.co_filename)))
    try:
        return _revise(code, module)
    finally:
        del sys.path[0]


def _revise(code: CodeType, module: str) -> CodeType:
    file = code.co_filename
    is_busy = getattr(_this_thread, "is_busy", False)  # The work below imports modules too.
    if is_busy or module.partition(".")[0] in _NEVER_OLD or is_standard_file(file):
        return code
    _this_thread.is_busy = True
    try:
        entry = askers.entry_file() or (file if module == "__main__" else None)
        return _rewritten(file, entry) or code
    finally:
        _this_thread.is_busy = False


def _rewritten(file: str, entry: Optional[str]) -> Optional[CodeType]:
    is_old = functools.partial(old_code.is_old_file, file, entry, has_old_option())
    if not os.path.isfile(file) or os.path.getsize(file) > _LONGEST_FILE:
        return None
    with open(file, "rb") as opened:
        source = opened.read()
    # To read every package would slow the programs that have nothing to do with TensorFlow.
    may_be_old = has_old_option() or "tensorflow" in sys.modules or b"import tensorflow" in source
    if is_installed_file(file) and not (may_be_old and is_old()):
        return None
    words = changes.words_of(source)
    possible = [row for row in changes.in_force(is_old=True) if changes.may_be_among(row, words)]
    failing = [change for change in possible if change.effect == FAILS]
    wanted = possible if possible != failing and is_old() else failing
    if not wanted:
        return None
    from . import rewritten_files

    return rewritten_files.code_of(source, file, wanted)


def _enter_ipython(journal: Journal, module: Any) -> None:
    transform = module.InteractiveShell.transform_ast
    imports: List[Any] = []

    @functools.wraps(transform)
    def transform_ast(shell: Any, tree: Any) -> Any:
        return _revise_cell(transform(shell, tree), imports)

    journal.set(module.InteractiveShell, "transform_ast", transform_ast)


def _revise_cell(tree: Any, earlier_imports: List[Any]) -> Any:
    """A cell knows the modules that earlier cells have imported."""
    import ast

    from ..detect.call_sites import FileNames, matches
    from .rewriter import rewrite

    wanted: Sequence[Change] = changes.in_force(is_old=has_old_option())
    found = matches(tree, wanted, FileNames([*earlier_imports, tree]))
    earlier_imports += [x for x in ast.walk(tree) if isinstance(x, (ast.Import, ast.ImportFrom))]
    if found:
        rewrite(tree, found)
    return tree
