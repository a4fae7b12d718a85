"""The releases of other libraries that go with a TensorFlow. Their own metadata seldom says."""

from typing import Dict, Optional

from ..environment.cells import Cell, matches

# For each library: a range of TensorFlows, and the releases that fit it. The first row that matches
# counts. {} stands for TensorFlow's own release, and None means that no release fits.
_FITTING: Dict[str, Dict[str, Optional[str]]] = {
    "keras": {
        "<1.5": "<2.1.6",
        "<1.13": "<2.2.5",
        "<2": "<2.4",
        "<2.2": "==2.3.*",
        "2.2": ">=2.3,<2.5",
        "<2.6": "==2.4.*",
        "<2.16": "=={}.*",
        ">=2.16": ">=3",
    },
    "tf-keras": {"<2.14": None, ">=2.14": "=={}.*"},
    "tensorboard": {"<1.6": None, ">=1.6": "=={}.*"},
    "tensorflow-text": {"<1.15": None, ">=1.15": "=={}.*"},
    "tensorflow-addons": {
        "<2": None,
        "2.0": "==0.6.*",
        "2.1": ">=0.7,<0.10",
        "2.2": ">=0.10,<0.12",
        **{f"2.{minor}": f">=0.11,<0.{minor + 11}" for minor in range(3, 13)},
        "<2.16": ">=0.21",
        ">=2.16": None,
    },
    "tensorflow-hub": {"<1.13": "<0.5", "<1.15": "<0.8", "<2.8": "<0.13", "<2.15": "<0.16"},
    "tensorflow-probability": {
        "<1.9": None,
        **{f"1.{minor}": f"==0.{minor - 7}.*" for minor in range(9, 16)},
        **{f"2.{minor}": f"==0.{minor + 8}.*" for minor in range(17)},
        "2.17": "==0.24.*",
    },
    "dm-sonnet": {"<1.8": "<1.20", "<1.11": "<1.24", "<1.13": "<1.30", "<2": "<2", ">=2": ">=2"},
}
# Libraries that were never ported, and the TensorFlows on which they work.
WORKS_ONLY_ON = {
    "baselines": "<2",
    "edward": "<1.7",
    "keras-rl": "<1.14",  # It asks a model's output for `__len__`, which tensors then gained.
    "stable-baselines": ">=1.8,<2",
    "tensorflow-addons": ">=2,<2.16",
    "tflearn": "<2.14",
}
# On these TensorFlows, another package has their place, and often their very files.
_REPLACED_ON = {
    "tb-nightly": "1,2",
    "tensorboard": "<1.6",
    "tensorflow-tensorboard": ">=1.6",
    "tf-estimator-nightly": "1,2",
    "tf-keras": "<2.14",
}
# `pip freeze` lists these only because TensorFlow needs them.
_BROUGHT_BY_TENSORFLOW = """
    absl-py astor astunparse bleach flatbuffers gast google-auth google-auth-oauthlib google-pasta
    grpcio h5py html5lib keras-applications keras-nightly keras-preprocessing libclang markdown
    ml-dtypes opt-einsum protobuf setuptools six termcolor typing-extensions werkzeug wheel wrapt
""".split()
_FAMILIES = ("tb-nightly", "tensorboard-", "tensorflow-", "tf-estimator-")


def fitting(cell: Cell) -> Dict[str, Optional[str]]:
    """Return the specifier of each library that is bound to this TensorFlow."""
    return {
        name: versions and versions.format(cell.release)
        for name, rows in _FITTING.items()
        for choice, versions in reversed(list(rows.items()))
        if matches(cell.tensorflow, choice)
    }


def is_replaced(name: str, cell: Cell) -> bool:
    return name in _REPLACED_ON and matches(cell.tensorflow, _REPLACED_ON[name])


def is_library_for_tensorflow(name: str) -> bool:
    return name in _FITTING or name in WORKS_ONLY_ON or name.startswith(_FAMILIES)


def is_companion(name: str) -> bool:
    """Whether a pin of this package follows from the TensorFlow that it was made beside."""
    return name in _FITTING or name in _BROUGHT_BY_TENSORFLOW or name.startswith(_FAMILIES)
