"""Each cell is what its name says."""

import importlib
import importlib.util
import re
import sys

import cell
import judge
import pytest
from helpers import needs

from tfcompat_summary import BackendError, SummaryWriter, available_backends, detect
from tfcompat_summary.wire import crc


def test_python_version():
    match = re.match(r"py3(\d+)", cell.NAME or "")
    assert sys.version_info[:2] == (3, int(match.group(1))) if match else sys.version_info > (3, 6)


@needs("tensorflow")
def test_tensorflow_version():
    import tensorflow as tf
    from packaging.version import Version

    assert tuple(map(int, tf.__version__.split(".")[:2])) == cell.TF_VERSION
    assert detect().tf_version == Version(tf.__version__)


@needs("tensorflow")
def test_keras_loads_the_model_that_it_has_saved(tmp_path):
    import tensorflow as tf

    path = str(tmp_path / "model.h5")
    model = tf.keras.models.Sequential([tf.keras.layers.Dense(2, input_shape=(3,))])
    model.compile("sgd", "mean_squared_error")
    model.save(path)
    loaded = tf.keras.models.load_model(path)
    assert loaded.get_weights()[0].tolist() == model.get_weights()[0].tolist()
    tf.keras.backend.clear_session()


@needs("no-tensorflow")
def test_no_tensorflow():
    assert importlib.util.find_spec("tensorflow") is None
    assert detect() == (None, None, False)


@pytest.mark.parametrize("package", ["numpy", "tensorboard"])
def test_package_is_there_only_where_it_should_be(package):
    expected = package in cell.FEATURES or "broken" in cell.FEATURES
    assert (importlib.util.find_spec(package) is not None) == expected


def test_checksums_are_compiled_unless_the_standard_library_is_alone():
    assert (crc.crc32c is crc.portable_crc32c) == ("stdlib" in cell.FEATURES)


def test_lists_its_back_ends():
    assert sorted(available_backends()) == sorted(cell.BACKENDS)


@pytest.mark.parametrize("name", ["tf1", "tf2-events", "tf2-summary", "python"])
def test_offers_exactly_its_back_ends(name, run):
    if name in cell.BACKENDS:
        with SummaryWriter(run, backend=name) as writer:
            writer.add_scalar("x", 1, 3)
        assert writer.backend == name
        assert judge.scalars(run) == {"x": [(3, 1.0)]}
    else:
        with pytest.raises(BackendError, match="TensorFlow"):
            SummaryWriter(run, backend=name)
        assert not run.exists()
