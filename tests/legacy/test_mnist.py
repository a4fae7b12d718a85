import gzip

import pytest
from helpers import needs
from test_whole_programs import write_mnist

pytestmark = needs("no-tensorflow", "numpy")


def read(folder, **options):
    from tfcompat_summary.legacy.shims.mnist import read_data_sets

    return read_data_sets(folder, validation_size=2, **options)


def test_batches_cover_each_epoch_once(tmp_path):
    write_mnist(tmp_path / "data", 7)
    train = read(tmp_path / "data", seed=1).train
    labels = [label for _ in range(5) for label in train.next_batch(2)[1]]
    assert sorted(labels[:5]) == sorted(labels[5:]) == [2, 3, 4, 5, 6] != labels[:5]
    assert train.next_batch(12)[0].shape == (12, 784)


def test_unpacked_files_and_the_options(tmp_path):
    write_mnist(tmp_path / "data", 3)
    for path in list((tmp_path / "data").iterdir()):
        path.with_suffix("").write_bytes(gzip.decompress(path.read_bytes()))
        path.unlink()
    test = read(tmp_path / "data", one_hot=True, reshape=False, dtype="uint8").test
    assert (test.images.shape, test.images.max(), test.labels[2, 2]) == ((3, 28, 28, 1), 255, 1)
    assert read("nowhere", fake_data=True).train.next_batch(3, fake_data=True)[0].min() == 1


def test_a_missing_or_cut_file_is_named(tmp_path):
    write_mnist(tmp_path / "data", 3)
    path = tmp_path / "data" / "t10k-labels-idx1-ubyte.gz"
    path.write_bytes(path.read_bytes()[:-9])
    with pytest.raises(ValueError, match=r"t10k-labels.* is not a whole MNIST file"):
        read(tmp_path / "data")
    path.unlink()
    with pytest.raises(FileNotFoundError, match="but not t10k-labels"):
        read(tmp_path / "data")
