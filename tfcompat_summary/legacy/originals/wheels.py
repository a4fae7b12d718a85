"""The wheels from which the originals are taken, each pinned by its SHA-256."""

from typing import Dict, NamedTuple, Tuple


class Wheel(NamedTuple):
    requirement: str
    sha256: str
    folders: Tuple[str, ...]
    """The folders within it that are kept."""
    platform: Tuple[str, ...] = ()
    """pip's `--platform` and `--python-version`, if it holds compiled code, which is dropped."""


class Original(NamedTuple):
    title: str
    """Its name in messages."""
    wheels: Tuple[Wheel, ...]


_TF_KERAS = {
    "2.16.0": "b2ad0541fa7d9e92c4b7a1b96593377afb58aaff374299a6ca6be1a42f51d899",
    "2.17.0": "cc97717e4dc08487f327b0740a984043a9e0123c7a4e21206711669d3ec41c88",
    "2.18.0": "c431d04027eef790fcd3261cf7fdf93eb74f3cb32e05078b57b7f5a54bd53262",
    "2.19.0": "4f339e800987b39d1548a8c76a7b33b6801a97ec7fcd89c299ec29741f7890bd",
    "2.20.1": "3f0e0a34d9a4c8758f24fdc1053e6e335f16ab5534c7d34f1899b8924779760c",
    "2.21.0": "f858bf3d97f892304e7fbcf5eb0942ed91674e27204f940a85de8c93cf07fe62",
    "2.22.0": "e091d0459e0f1a3bbbd5d596dd245a4fa81e3ab01c15a7d6c0467b76ea52dc22",
}

# Each key is the name of a folder in the cache, so it changes whenever the wheels do.
KERAS_2_2 = "keras-2.2.4"
ESTIMATOR = "tensorflow-estimator-2.15.0"
CONTRIB = "tensorflow-1.15.5"
ADDONS = "tensorflow-addons-0.23.0"
TF_SLIM = "tf-slim-1.1.0"

ORIGINALS: Dict[str, Original] = {
    KERAS_2_2: Original(
        "Keras 2.2.4",
        (
            Wheel(
                "Keras==2.2.4",
                "794d0c92c6c4122f1f0fcf3a7bc2f49054c6a54ddbef8d8ffafca62795d760b6",
                folders=("keras",),
            ),
            Wheel(
                "Keras-Applications==1.0.8",
                "df4323692b8c1174af821bf906f1e442e63fa7589bf0f1230a0b6bdc5a810c95",
                folders=("keras_applications",),
            ),
            Wheel(
                "Keras-Preprocessing==1.1.2",
                "7b82029b130ff61cc99b55f3bd27427df4838576838c5b2f65940e4fcec99a7b",
                folders=("keras_preprocessing",),
            ),
        ),
    ),
    ESTIMATOR: Original(
        "tensorflow-estimator 2.15.0",
        (
            Wheel(
                "tensorflow-estimator==2.15.0",
                "aedf21eec7fb2dc91150fc91a1ce12bc44dbb72278a08b58e79ff87c9e28f153",
                folders=("tensorflow_estimator",),
            ),
        ),
    ),
    CONTRIB: Original(
        "TensorFlow 1.15.5's contrib",
        (
            Wheel(
                "tensorflow==1.15.5",
                "29831dda98d668067de75403b2fca0d06a2f026ef6f217fa2ca873c20b4ee4d3",
                folders=(
                    "tensorflow_core/contrib",
                    "tensorflow_core/lite/experimental/examples/lstm",
                    "tensorflow_core/python/data/experimental/ops",
                    "tensorflow_core/python/keras/utils",
                    "tensorflow_core/python/ops/distributions",
                    "tensorflow_core/python/tpu",
                ),
                platform=("manylinux2010_x86_64", "3.7"),
            ),
        ),
    ),
    ADDONS: Original(
        "tensorflow-addons 0.23.0",
        (
            Wheel(
                "tensorflow-addons==0.23.0",
                "591b1c38cfe170727746a60983157ecbdef6a7062dfea8988558e1ab885b513a",
                folders=("tensorflow_addons",),
                platform=("manylinux2014_x86_64", "3.11"),
            ),
            Wheel(
                "typeguard==2.13.3",
                "5e3e3be01e887e7eafae5af63d1f36c849aaa94e3a0112097312aabfa16284f1",
                folders=("typeguard",),
            ),
        ),
    ),
    TF_SLIM: Original(
        "tf_slim 1.1.0",
        (
            Wheel(
                "tf_slim==1.1.0",
                "fa2bab63b3925bd42601102e7f178dce997f525742596bf404fa8a6918e146ff",
                folders=("tf_slim",),
            ),
        ),
    ),
    **{
        f"tf-keras-{version}": Original(
            f"tf-keras {version}", (Wheel(f"tf-keras=={version}", sha256, folders=("tf_keras",)),)
        )
        for version, sha256 in _TF_KERAS.items()
    },
}


def tf_keras_for(release: Tuple[int, ...]) -> str:
    """The key of the tf-keras that goes with a TensorFlow; "" if none is pinned."""
    start = f"tf-keras-{release[0]}.{release[1]}."
    return next((key for key in ORIGINALS if key.startswith(start)), "")
