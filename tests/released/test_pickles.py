"""Pickles of both releases load and go on logging, and today's name only what is public."""

import importlib
import itertools
import os
import pathlib
import pickle
import pickletools

import cell
import judge
import pytest
import sample_pickles
from helpers import after_tensorflow, needs, one_warning, our_warnings, script

import tfcompat_summary
from tfcompat_summary import SummaryWriter, logger, read_hparams
from tfcompat_summary.eventlog import sharing
from tfcompat_summary.pickles.homes import HOMES, WITH_A_FILE

HERE = pathlib.Path(__file__).parent
PUBLIC = {
    line.split("(")[0].split(":")[0]
    for line in (HERE.parent / "public_api.txt").read_text().splitlines()
}
# These are the values of an `Event`, which have no public name.
EVENT_VALUES = {f"tfcompat_summary.reader.kinds.{name}" for name in ("Audio", "Histogram", "Image")}
STANDARD = {
    *(f"builtins.{name}" for name in ("float", "getattr", "int", "print", "set")),
    *(f"collections.{name}" for name in ("Counter", "defaultdict")),
    "_io.StringIO",
    "functools.partial",
}


def stored_pickles(release, name):
    """The bytes of one pickle for each protocol."""
    data = (HERE / f"pickles_{release}" / f"{name}.pickle").read_bytes()
    *_, (_, _, stop) = pickletools.genops(data)
    return data[: stop + 1], data[stop + 1 :]


def names_in(data):
    """Each class and function that a pickle of protocol 3 imports."""
    pairs = [argument for op, argument, _ in pickletools.genops(data) if op.name == "GLOBAL"]
    return {pair.replace(" ", ".") for pair in pairs}


def renewed(loaded):
    """The object after a trip through today's pickle, which names nothing internal."""
    data = pickle.dumps(loaded, 3)
    others = names_in(data) - PUBLIC - STANDARD - EVENT_VALUES - {"sample_pickles.TrainersWriter"}
    assert [name for name in others if not name.startswith("tfcompat_summary.stand_ins.")] == []
    return pickle.loads(data)


def from_releases(*releases, but=None):
    """Run a test for each protocol of each release, and for what today makes of those."""
    forms = ("2", "4", "renewed")
    cases = [case for case in itertools.product(releases, forms) if case != but]
    return pytest.mark.parametrize("load", cases, indirect=True, ids=lambda x: f"{x[0]}-{x[1]}")


@pytest.fixture
def load(request, tmp_path, monkeypatch):
    """Loads a stored pickle by its name, in an empty folder and with no patch."""
    monkeypatch.chdir(tmp_path)
    release, form = request.param

    def load(name):
        loaded = pickle.loads(stored_pickles(release, name)[form != "2"])
        return renewed(loaded) if form == "renewed" else loaded

    yield load
    # A copy's file stays open for the next copy, but a relative path is about to lose its meaning.
    for log in list(sharing._logs.values()):
        if not os.path.isabs(log.path):
            log.close_file()


def goes_on(writer):
    """Check that a writer from `sample_pickles.used` has kept its tags' steps and kinds."""
    with writer, one_warning("'note' already holds text"):
        writer.add_scalar("loss", 0.25)
        writer.add_text("note", "second")
        writer.add_scalar("note", 1)
    assert judge.scalars("run") == {"loss": [(8, 0.25)], "note/scalar": [(0, 1)]}
    assert judge.texts("run") == {"note": [(4, "second")]}


@from_releases(1, 2)
@pytest.mark.parametrize("name", ["writer", "closed_writer", "buffered_writer"])
def test_a_writer(load, name):
    writer = load(name)
    assert type(writer) is SummaryWriter and writer.log_dir == "run"
    assert os.listdir() == []
    goes_on(writer)
    assert judge.files("run")[0].endswith(".mine") == (name == "writer")


@from_releases(2)
def test_the_writer_of_create_file_writer(load):
    goes_on(load("summary_writer"))


@from_releases(1, 2)
@pytest.mark.parametrize("wanted", ["tf1", "tf2-events", "tf2-summary"])
def test_a_back_end_is_kept_or_else_replaced_with_a_warning(load, wanted, monkeypatch):
    monkeypatch.setattr("tfcompat_summary.backends.choice._warn_once._said", set())
    with our_warnings() as texts:
        writer = load(f"{wanted.replace('-', '_')}_writer")
    is_offered = wanted in cell.BACKENDS
    assert writer.backend == (wanted if is_offered else "python")
    assert ["python back end" in text for text in texts] == ([] if is_offered else [True])
    goes_on(writer)


@needs("fsspec")
@from_releases(1, 2)
def test_a_remote_writer(load):
    import fsspec

    with load("remote_writer") as writer:
        writer.add_scalar("loss", 0.25)
    store = fsspec.filesystem("memory")
    (path,) = store.find("memory://pickled/run")
    os.mkdir("run")
    pathlib.Path("run", os.path.basename(path)).write_bytes(store.cat(path))
    store.rm(path)
    assert judge.scalars("run") == {"loss": [(8, 0.25)]}


@needs("sampled-tensorflow")
@pytest.mark.parametrize("release", [1, 2])
def test_a_store_without_a_driver_fails_the_write_and_not_the_load(release, tmp_path):
    data = stored_pickles(release, "remote_writer")[0].replace(b"memory://", b"absent://")
    (tmp_path / "checkpoint").write_bytes(data)
    code = """
        import pickle
        writer = pickle.load(open("checkpoint", "rb"))
        print(writer.logdir)
        writer.add_scalar("loss", 0.25)
        writer.flush()
    """
    done = script(code, cwd=tmp_path, status=1, start=after_tensorflow)
    assert done.stdout == "absent://pickled/run\n"
    assert "OSError: cannot open absent://pickled/run" in done.stderr
    assert sorted(os.listdir(str(tmp_path))) == ["checkpoint", "script.py"]


@from_releases(1, 2)
def test_a_writer_that_stores_nothing(load):
    with load("silent_writer") as writer, one_warning("'note' already holds text"):
        writer.add_scalar("note", 1)
        writer.add_scalars("pair", {"low": 1})
    assert os.listdir() == []


@from_releases(1, 2)
def test_a_subclass(load):
    writer = load("subclass")
    assert type(writer) is sample_pickles.TrainersWriter
    assert writer.trainer == {"epoch": 3, "writer": writer} and writer._best == 0.75
    goes_on(writer)


@from_releases(1, 2)
def test_sub_runs_and_charts(load):
    with SummaryWriter("run") as earlier:
        earlier.add_scalars("pair", {"low": 1, "50%": 2}, 4)
        earlier.add_hparams({"rate": 0.5}, {"score": 1})
        earlier.add_hparams({"rate": 0.25}, {"score": 2})
    with load("experiment") as writer:
        writer.add_scalars("pair", {"low": 3, "50%": 4})
        writer.add_hparams({"rate": 0.25}, {"score": 5})
        writer.add_hparams({"rate": 0.125}, {"score": 6})
        writer.add_custom_scalars_multilinechart(["score"], title="newer chart")
    assert judge.scalars("run/pair_low") == {"pair": [(4, 1), (5, 3)]}
    assert judge.scalars("run/pair_50%25") == {"pair": [(4, 2), (5, 4)]}
    assert judge.scalars("run/hparams-2") == {"score": [(0, 2), (1, 5)]}
    assert read_hparams("run")["hparams-3"] == {"rate": 0.125}
    (layout,) = judge.points("run", "custom_scalars__config__")[-1].value["tensor"]["string_val"]
    assert b"older chart" in layout and b"newer chart" in layout
    # The purge of the pickled writer is not repeated.
    runs = [folder for folder, _, _ in os.walk("run")]
    assert not any("session_log" in event for run in runs for event in judge.events(run))


def loss_summary():
    return pickle.loads(stored_pickles(2, "messages")[0])[0]


@from_releases(1, 2)
def test_tensorflows_writers(load):
    with load("file_writer") as writer:
        writer.reopen()
        writer.add_summary(loss_summary(), 3)
    assert writer.get_logdir() == "run"
    events_writer = load("events_writer")
    events_writer.WriteEvent(pickle.loads(stored_pickles(2, "messages")[0])[1])
    assert events_writer.Close().ok()
    assert judge.scalars("run") == {"loss": [(3, 0.5), (8, 0.5)]}


@needs("tensorflow")
def test_a_patched_tensorflow_module():
    import tensorflow as tf

    assert [pickle.loads(data) for data in stored_pickles(2, "tensorflow_module")] == [tf, tf]


@from_releases(2)
def test_other_libraries_writers(load):
    summary_writer, file_writer, tensorboard_logger = load("other_writers")
    for _ in range(2):
        summary_writer.add_text("note", "a")
        file_writer.add_summary(loss_summary())
        tensorboard_logger.log_value("reward", 2)
    assert judge.scalars("run") == {"loss": [(0, 0.5)] * 2, "reward": [(0, 2)] * 2}
    assert judge.texts("run") == {"note/text_summary": [(0, "a")] * 2}


@from_releases(2)
def test_messages(load):
    summary, event, plugin_data = load("messages")
    assert (summary.value[0].tag, summary.value[0].simple_value) == ("loss", 0.5)
    assert (event.step, event.summary, plugin_data.content) == (8, summary, b"x")


@from_releases(2)
def test_a_vocabulary(load):
    processor = load("vocabulary")
    assert list(processor.reverse([[1, 2, 4, 0]])) == ["to be not <UNK>"]
    assert processor.vocabulary_.get("new") == 0
    assert list(processor._tokenizer(["to be"])) == [["to", "be"]]


@from_releases(1)
def test_the_loggers_tensorboard_format(load):
    output = load("tensorboard_format")
    output.writekvs({"loss": 0.25})
    output.close()
    assert judge.scalars("run") == {"loss": [(2, 0.25)]}


@from_releases(1, 2)
def test_a_logger(load, fresh_logger):
    loaded, profile, logkv = load("new_logger")
    assert logkv is logger.logkv
    loaded.output_formats.append(logger.TensorBoardOutputFormat("run"))
    logger.Logger.CURRENT = loaded
    with profile:
        loaded.logkv_mean("reward", 2)
    assert sorted(loaded.dumpkvs()) == ["loss", "reward", "wait_step"]
    assert "| loss " in loaded.output_formats[0].file.getvalue()
    assert judge.scalars("run")["loss"] == [(1, 0.5)]
    assert renewed(loaded).output_formats[1].step == 2


@from_releases(1, 2)
def test_acmes_logger(load):
    with load("acme_logger") as loaded:
        loaded.write({"a/b": 3})
    assert judge.scalars("run") == {"actor/A/B'": [(1, 3)]}


# The second release's factory is a bare `functools.partial`, so it pickles again as it did then.
@from_releases(1, 2, but=(2, "renewed"))
def test_acmes_factory(load, capsys):
    with load("acme_factory")("actor", instance=3) as made:
        made.write({"reward": 1})
        made.write({"reward": 2})
    assert judge.scalars("run/actor_3") == {"actor/Reward": [(0, 1), (1, 2)]}
    assert capsys.readouterr().out == "[Actor 3] Reward = 1\n"


@from_releases(1, 2)
def test_fsrls_logger(load):
    with load("fsrl_logger") as loaded:
        loaded.store("update", episode=4)
        assert loaded.get_std("update/episode") == 1
        loaded.write(100, display=False)
        assert loaded.restore_data() == (4, 100, 0)
    assert judge.scalars("run/fsrl/tb")["update/episode"] == [(100, 3)]


@needs("numpy")
@from_releases(1, 2)
def test_tensorforces_summaries(load):
    loaded = load("agent_summaries")
    assert loaded.recorder.meta_params["size"] == 3
    for step in (0, 5, 10):
        loaded.add_gradients([([1.0, 3.0], Variable)], step)
    loaded.close()
    assert judge.scalars("run")["gradients/w/mean"] == [(0, 2), (10, 2)]


class Variable:
    name = "w"


@from_releases(2)
def test_the_keras_callback(load):
    callback = load("keras_callback")
    callback.on_train_batch_end(1, {"loss": 0.25})
    callback.on_train_end()
    assert judge.scalars("run/train") == {"batch_loss": [(2, 0.25)]}


@needs("numpy")
@from_releases(1, 2)
def test_results(load):
    (histogram, image, sound), scalars, detection, graph, error = load("results")
    assert type(image) is tfcompat_summary.Event and image[:4] == ("image", "image", 1, 9)
    assert (histogram.value.counts, image.value.width, sound.value.sample_rate) == ([2, 1], 2, 8000)
    assert type(scalars) is tfcompat_summary.Scalars and scalars.values == [0.5]
    assert (detection.tf_distribution, graph.outputs) == ("tensorflow-cpu", ["y:0"])
    assert type(error) is tfcompat_summary.DamagedFileError
    assert type(detection) is type(tfcompat_summary.detect())


@needs("numpy")
@from_releases(2)
def test_a_comparison(load):
    comparison = load("comparison")
    assert type(comparison) is tfcompat_summary.Comparison and comparison.grouping == "by rate"
    assert comparison["rate=0.5"].values == [[0.5]]


@needs("numpy")
def test_every_listed_path_leads_somewhere_and_hides_no_file():
    package = pathlib.Path(tfcompat_summary.__file__).parent
    for module, homes in HOMES.items():
        path = package.joinpath(*module.split("."))
        has_file = path.with_suffix(".py").exists() or (path / "__init__.py").exists()
        assert has_file == (module in WITH_A_FILE), module
        served = importlib.import_module(f"tfcompat_summary.{module}")
        assert all(callable(getattr(served, name)) for name in homes)
    assert callable(tfcompat_summary.detect)


@needs("each-python")
def test_pickles_load_in_a_new_process_that_has_imported_nothing(tmp_path):
    code = """
        import pickle, sys
        writer = pickle.loads(bytes.fromhex(sys.argv[1]))
        writer.event_writer.add_scalar("x", 1)
        assert "tensorflow" not in sys.modules
        print(pickle.dumps(writer).hex())
    """
    for release in (1, 2):
        todays = script(code, stored_pickles(release, "file_writer")[0].hex(), cwd=tmp_path).stdout
        script(code, todays.strip(), cwd=tmp_path)
    assert judge.scalars(tmp_path / "run") == {"x": [(0, 1), (1, 1)] * 2}
