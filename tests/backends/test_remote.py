"""Remote folders, on file systems that live in this process."""

import collections
import types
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


@pytest.fixture
def clock(monkeypatch):
    """The time by which writes to one name are counted. It moves only when a test moves it."""
    state = types.SimpleNamespace(now=0)
    monkeypatch.setattr("tfcompat_summary.backends.write_rate.monotonic", lambda: state.now)
    return state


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

    @pytest.mark.parametrize("url", ["objects"], indirect=True)
    def test_frequent_flushes_store_all_and_spare_each_name(self, url, run, clock, monkeypatch):
        import fsspec

        store, writes = fsspec.get_filesystem_class("objects"), collections.defaultdict(list)
        pipe_file = store.pipe_file

        def counted(fs, path, data):
            writes[path].append(clock.now)
            pipe_file(fs, path, data)

        monkeypatch.setattr(store, "pipe_file", counted)
        monkeypatch.setattr("tfcompat_summary.backends.write_rate._MANY_OBJECTS", 5)
        with SummaryWriter(url) as writer, one_warning(url, "once a second"):
            for step, seconds in enumerate([0] * 9 + [0.25] * 12 + [1] * 9):
                clock.now += seconds
                writer.add_scalar("x", step)
                writer.flush()
                assert judge.scalars(download(url, run))["x"][step:] == [(step, step)]
        assert all(len(times) <= times[-1] - times[0] + 2 for times in writes.values())
        assert max(map(len, writes.values())) >= 9  # At one a second, a name is kept.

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


@needs("tf2.8+")
def test_frequent_flushes_through_tensorflow_go_to_new_names(run, clock, monkeypatch):
    import tensorflow as tf

    monkeypatch.setattr("tfcompat_summary.system.drivers._HAS_BUCKETS", {"ram"})
    url = f"ram://{uuid.uuid4().hex}/run"
    with SummaryWriter(url, backend="tf2-events") as writer:
        for step, seconds in enumerate([0, 0, 0, 1, 1, 1]):
            clock.now += seconds
            writer.add_scalar("x", step)
            writer.flush()
    run.mkdir()
    for name in tf.io.gfile.listdir(url):
        tf.io.gfile.copy(f"{url}/{name}", str(run / name))
    assert len(judge.files(run)) == 3
    assert judge.scalars(run) == {"x": [(n, n) for n in range(6)]}


@needs("tf2.8+", "slow")
def test_auto_imports_tensorflow_for_a_path_that_only_it_opens(tmp_path):
    code = """
        from tfcompat_summary import SummaryWriter
        with SummaryWriter("ram://run") as writer:
            writer.add_scalar("x", 1)
        print(writer.backend)
    """
    assert script(code, cwd=tmp_path).stdout == "tf2-events\n"
