"""Remote folders, on file systems that live in this process."""

import uuid

import cell
import judge
import pytest
from helpers import needs, one_warning, script

from tfcompat_summary import BackendError, SummaryWriter


def download(url, folder):
    import fsspec

    fs, root = fsspec.core.url_to_fs(url)
    folder.mkdir(exist_ok=True)
    for path in fs.ls(root, detail=False):
        (folder / path.rpartition("/")[2]).write_bytes(fs.cat(path))
    return folder


@pytest.fixture(params=["memory", "objects"])
def url(request):
    """A folder on a file system that can append, and on one that cannot."""
    import fsspec
    from fsspec.implementations.memory import MemoryFileSystem

    class ObjectStore(MemoryFileSystem):
        protocol = "objects"

        @classmethod
        def _strip_protocol(cls, path):
            return super()._strip_protocol(path.replace("objects://", ""))

        def _open(self, path, mode="rb", **options):
            return super()._open(path, mode.replace("a", "w"), **options)

    fsspec.register_implementation("objects", ObjectStore, clobber=True)
    return f"{request.param}://{uuid.uuid4().hex}/run"


@needs("fsspec")
class TestFsspec:
    def test_buffered_by_default(self, url, run):
        with SummaryWriter(url) as writer:
            assert writer.backend == "python"
            writer.add_scalar("x", 1)
            assert judge.scalars(download(url, run)) == {}
            writer.flush()
            assert judge.scalars(download(url, run)) == {"x": [(0, 1)]}
            writer.add_scalar("x", 2)
        assert judge.scalars(download(url, run)) == {"x": [(0, 1), (1, 2)]}

    def test_unbuffered_and_past_the_size_that_is_resent(self, url, run, monkeypatch):
        monkeypatch.setattr("tfcompat_summary.backends.python.MAX_RESENT", 200)
        writer = SummaryWriter(url, buffered=False)
        for step in range(20):
            writer.add_scalar("x", step)
        assert judge.scalars(download(url, run)) == {"x": [(n, n) for n in range(20)]}
        assert (len(judge.files(run)) > 1) == url.startswith("objects")

    def test_a_deleted_folder(self, url, run):
        import fsspec

        with SummaryWriter(url) as writer:
            writer.add_scalar("x", 1)
            fs, root = fsspec.core.url_to_fs(url)
            fs.rm(root, recursive=True)
            with one_warning("deleted"):
                writer.flush()
        assert judge.scalars(download(url, run)) == {"x": [(0, 1)]}

    @needs("tensorflow")
    def test_a_named_back_end_without_that_file_system(self, url):
        with pytest.raises(BackendError, match="no file system"):
            SummaryWriter(url, backend="tf2-events")


def test_an_unknown_scheme(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(BackendError, match=r"nosuch://run.*fsspec"):
        SummaryWriter("nosuch://run")
    assert list(tmp_path.iterdir()) == []


@needs("tf2.8+")
@pytest.mark.parametrize("backend", cell.BACKENDS[1:])
def test_tensorflows_file_systems(backend, run):
    import tensorflow as tf

    url = f"ram://{uuid.uuid4().hex}/run"
    with SummaryWriter(url, backend=backend) as writer:
        writer.add_scalar("x", 1)
        writer.flush()
        writer.add_scalar("x", 2)
    (name,) = tf.io.gfile.listdir(url)
    run.mkdir()
    tf.io.gfile.copy(f"{url}/{name}", str(run / name))
    assert judge.scalars(run) == {"x": [(0, 1), (1, 2)]}


@needs("tf2.8+", "slow")
def test_auto_imports_tensorflow_for_a_path_that_only_it_opens(tmp_path):
    code = """
        from tfcompat_summary import SummaryWriter
        with SummaryWriter("ram://run") as writer:
            writer.add_scalar("x", 1)
        print(writer.backend)
    """
    assert script(code, cwd=tmp_path).stdout == "tf2-events\n"
