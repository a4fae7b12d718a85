"""Run by each Python that starts under `tfcompat-summary run`, before the program.

That may be any Python on the machine, so even Python 2 must be able to parse this file.
"""

import os
import sys

_FOLDER = os.path.dirname(os.path.abspath(__file__))
_PACKAGE = os.path.dirname(os.path.dirname(os.path.dirname(_FOLDER)))


def _run_the_hidden_sitecustomize():
    # type: () -> None
    sys.path[:] = [entry for entry in sys.path if os.path.abspath(entry) != _FOLDER]
    this = sys.modules.pop("sitecustomize")
    try:
        __import__("sitecustomize")
    except ImportError as error:
        if getattr(error, "name", "sitecustomize") != "sitecustomize":
            raise
    finally:
        sys.modules.setdefault("sitecustomize", this)


def _patch():
    # type: () -> None
    if sys.version_info < (3, 6):
        sys.stderr.write("tfcompat-summary: warning: %s is too old to patch\n" % sys.executable)
        return
    from importlib import machinery, util

    if util.find_spec("tfcompat_summary") is None:
        # This Python is from another environment. It gets our package, but not our dependencies.
        spec = machinery.PathFinder.find_spec("tfcompat_summary", [os.path.dirname(_PACKAGE)])
        assert spec is not None and spec.loader is not None
        sys.modules[spec.name] = util.module_from_spec(spec)
        spec.loader.exec_module(sys.modules[spec.name])
    from tfcompat_summary.legacy.patching import apply

    apply(os.environ.get("TFCOMPAT_SUMMARY_PATCH", "").split())


if __name__ == "sitecustomize":
    try:
        _run_the_hidden_sitecustomize()
    finally:
        _patch()
