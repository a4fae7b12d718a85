"""A note for a program that was left on Keras 3, and ends at something that Keras 2 took."""

import re
import sys
import traceback
from typing import Optional

from ...errors import note

_CHANGES = {
    "A KerasTensor (cannot be used|is symbolic)": "took TensorFlow's ops on a model's inputs",
    r"must end in `\.(weights\.h5|keras)`|Invalid filepath extension|`save_format` argument": (
        "saved to such a path"
    ),
    "Keras 3 only supports": "loaded such a file",
    r"Unrecognized keyword arguments|Argument\(s\) not recognized|add_weight\(|Cannot convert '\d+'"
    r"|(Trainer|Model)\.\w+\(\) got an unexpected keyword|Expected `metrics` argument"
    "|Could not interpret optimizer identifier: <|cannot contain character `/`"
    "|Only input tensors may be passed as positional": "took these arguments",
    r"(module|named|from) '(tensorflow\.)?keras\b|with Keras 3|in Keras 3|`add_metric\(\)`"
    "|no attribute '(lr|reset_states|predict_classes|[a-z]+_generator|output_shape|_set_hyper"
    "|get_updates|_decayed_lr)'": "may have had this name",
}


def explain(error: BaseException) -> None:
    keras = sys.modules.get("keras")
    change = _change_behind(error)
    if change and str(getattr(keras, "__version__", "")).startswith("3."):
        note(
            f"this is Keras 3, and Keras 2 {change}; if the program was written for that, use "
            '`tfcompat-summary run --keras 2` (or 2.2), or patch(keras="2")'
        )


def _change_behind(error: BaseException) -> Optional[str]:
    frames = traceback.walk_tb(error.__traceback__)
    modules = {frame.f_globals.get("__name__") for frame, _ in frames}
    if "keras.src.legacy.saving.legacy_h5_format" in modules and not isinstance(error, OSError):
        return "may have saved this .h5 file"
    text = str(error)
    return next((change for words, change in _CHANGES.items() if re.search(words, text)), None)
