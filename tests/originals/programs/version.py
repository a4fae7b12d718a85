import json
import sys

import tensorflow as tf

facts = {
    "release": tf.__version__.rpartition(".")[0],
    "has_session": hasattr(tf, "Session"),
    "is_patched": "tfcompat_summary" in sys.modules,
}
print("RESULT", json.dumps(facts))
