"""Runs the named programs in one process, to import TensorFlow once, and reports their errors."""

import json
import os
import runpy
import sys
import traceback

errors = {}
for name in sys.argv[1:]:
    try:
        runpy.run_path(os.path.join(os.path.dirname(__file__), "programs", f"{name}.py"))
        errors[name] = None
    except Exception:
        errors[name] = traceback.format_exc()
with open("errors.json", "w") as file:
    json.dump(errors, file)
