"""Which of a program's imports are its own, the standard library's, or another package's."""

import textwrap

from helpers import needs

from tfcompat_summary.environment import well_known
from tfcompat_summary.legacy.detect import imports

pytestmark = needs("each-python")


def read(folder, files, entry="train.py"):
    for name, text in {".git/HEAD": "", **files}.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(textwrap.dedent(text))
    script = folder / entry
    project = [str(each) for each in script.parents if each == folder or folder in each.parents]
    return imports.of_program(str(script), [str(script.parent)], project)


def test_a_package_has_another_name_than_its_module():
    modules = ["cv2", "sklearn.svm", "tf_slim", "google.protobuf.text_format", "google.colab", "x"]
    packages = ["opencv-python", "scikit-learn", "tf-slim", "protobuf", None, None]
    assert list(map(well_known.package_of, modules)) == packages


def test_how_much_each_import_is_needed(tmp_path):
    train = """
        import os, imp, cPickle, numpy, mystery
        from nets import small
        try:
            import extras
        except ImportError:
            import PIL.Image
        def plot():
            import matplotlib.pyplot
    """
    files = {
        "train.py": train,
        "nets/small.py": "from . import parts",
        "nets/parts.py": "import yaml",
        "nets/unused.py": "import torch",
        "extras.py": "import cv2, numpy",
    }
    found = read(tmp_path, files)
    assert {
        each.name: (each.package, each.is_needed, each.is_guarded) for each in found.outside
    } == {
        "numpy": ("numpy", True, False),
        "mystery": (None, True, False),
        "yaml": ("PyYAML", True, False),
        "matplotlib": ("matplotlib", False, False),
        "PIL": ("Pillow", False, True),
        "cv2": ("opencv-python", False, True),
    }
    assert len(found.files) == 4


def test_the_projects_own_modules_are_no_packages(tmp_path):
    files = {
        "gym/demo/train.py": "import baselines.common, datasets.mnist, gym, helper, tables, old",
        "gym/demo/datasets/mnist.py": "",
        "gym/demo/tables.py": "",
        "gym/demo/old.py": "import h5py  # We import whatever\nprint 'Python 2'",
        "baselines/__init__.py": "import importlib; importlib.import_module('baselines.' + name)",
        "baselines/ppo.py": "import joblib",
        "far/away/helper.py": "import scipy",
    }
    found = read(tmp_path, files, entry="gym/demo/train.py")
    assert sorted(each.name for each in found.outside) == ["gym", "h5py", "joblib", "scipy"]
    assert found.folders == [str(tmp_path)]
