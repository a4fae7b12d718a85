"""Without TensorFlow: who gets the stand-in, and what it says about the rest."""

import textwrap

import judge
import pytest
from helpers import needs, script

pytestmark = needs("no-tensorflow")


def patched(code, folder, **options):
    start = "import tfcompat_summary\nhandle = tfcompat_summary.patch()\n"
    return script(start + textwrap.dedent(code), cwd=folder, **options)


def test_the_program_gets_it_under_every_spelling(tmp_path):
    code = """
        import importlib, pickle
        try:
            import tensorflow as tf
        except ImportError:
            raise SystemExit("the program's own import is no probe")
        import tensorflow.compat.v1 as v1
        import tensorflow.core.util.event_pb2
        from tensorflow.compat.v1.summary import FileWriter
        from tensorflow.core.framework.summary_pb2 import Summary
        from tensorflow import *

        assert tf is v1 is importlib.import_module("tensorflow") is __import__("tensorflow.train")
        assert FileWriter is summary.FileWriter and Summary is tf.Summary
        assert tensorflow.core.util.event_pb2.Event is tf.Event
        assert pickle.loads(pickle.dumps(tf)) is tf
        assert "tensorflow.Summary" in handle.restored

        tfcompat_summary.unpatch()
        try:
            import tensorflow
        except ImportError:
            print("gone")
    """
    assert patched(code, tmp_path).stdout == "gone\n"


@pytest.mark.parametrize(
    "statement, error",
    [
        ("import tensorflow as tf; tf.Session()", "AttributeError: tensorflow.Session"),
        ("import tensorflow as tf; tf.summary.merge", "AttributeError: tensorflow.summary.merge"),
        ("from tensorflow import keras", "ImportError: tensorflow.keras"),
        ("import tensorflow.keras.layers", "ModuleNotFoundError: tensorflow.keras.layers"),
    ],
)
def test_anything_else_needs_real_tensorflow(tmp_path, statement, error):
    assert f"{error} needs real TensorFlow" in patched(statement, tmp_path, status=1).stderr


@needs("tensorboard")
def test_the_programs_own_folders_and_files_of_the_same_names(tmp_path):
    (tmp_path / "tensorflow").mkdir()
    code = "import tensorflow as tf; print(tf.VERSION)"
    assert patched(code, tmp_path).stdout == "1.15.0\n"
    (tmp_path / "tensorboard.py").write_text("print('it ran')")
    assert (
        patched("import tensorflow as tf; print(tf.Event(step=1))", tmp_path).stdout
        == "step: 1\n\n"
    )


@needs("stdlib")
def test_an_old_logger_and_reader_need_nothing_installed(tmp_path):
    code = """
        import glob
        import tensorflow as tf

        with tf.summary.FileWriter("run") as writer:
            summary = tf.Summary()
            summary.value.add(tag=tf.compat.as_str(b"x"), simple_value=0.5)
            writer.add_summary(summary, 3)
            writer.add_session_log(tf.SessionLog(status=tf.SessionLog.STOP), 4)
        _, point, stop = tf.train.summary_iterator(glob.glob("run/*")[0])
        assert point.summary == summary and stop.WhichOneof("what") == "session_log"
    """
    patched(code, tmp_path)
    assert judge.scalars(tmp_path / "run") == {"x": [(3, 0.5)]}


OPTIONAL = """
    try:
        import tensorflow as tf
    except ImportError:
        tf = None
"""


@pytest.mark.parametrize(
    "use, output",
    [
        ("print(tf is not None and isinstance({}, tf.Graph))", "False"),
        ("print(tf and tf.config.list_physical_devices())", "None"),
        ("print(tf and tf.__version__)", "None"),
        ("print(tf and tf.Session(tf.summary.FileWriter))", "None"),
        ("print(tf.compat.v1.Summary().ByteSize(), isinstance({}, tf.Graph))", "0 False"),
    ],
)
def test_an_optional_import_gets_it_only_for_summaries(tmp_path, use, output):
    done = patched(textwrap.dedent(OPTIONAL) + use, tmp_path)
    assert done.stdout == output + "\n"
    assert ("also uses tensorflow.Session" in done.stderr) == ("Session" in use)


def test_an_optional_module_of_the_program_stays_out(tmp_path):
    (tmp_path / "backend.py").write_text("import tensorflow as tf\nModel = tf.keras.Model")
    code = OPTIONAL.replace("tensorflow", "backend") + "    print(tf)"
    assert patched(code, tmp_path).stdout == "None\n"


@pytest.mark.parametrize(
    "use, gets_it", [("class Net(tf.keras.Model): pass", False), ("tf.summary.FileWriter", True)]
)
def test_an_optional_library_gets_it_only_for_summaries(tmp_path, use, gets_it):
    (tmp_path / "site-packages").mkdir()
    (tmp_path / "site-packages" / "faces.py").write_text(f"import tensorflow as tf\n{use}")
    code = OPTIONAL.replace("tensorflow", "faces") + "    print(tf is not None)"
    done = patched(code, tmp_path, env={"PYTHONPATH": str(tmp_path / "site-packages")})
    assert done.stdout == f"{gets_it}\n"


def test_import_module_can_still_be_pickled(tmp_path):
    code = """
        import importlib, pickle
        assert pickle.loads(pickle.dumps(importlib.import_module))("pickle") is pickle
    """
    patched(code, tmp_path)


def test_a_warning_still_points_at_the_line_that_imports(tmp_path):
    (tmp_path / "old.py").write_text("import warnings; warnings.warn('old', stacklevel=2)")
    assert "script.py:3: UserWarning" in patched("import old", tmp_path).stderr


@needs("tensorboard")
def test_tensorboard_and_this_package_still_find_none(tmp_path):
    code = """
        import importlib.util, sys
        import tensorflow as tf
        from tensorboard.backend.event_processing.event_accumulator import EventAccumulator
        from tensorboard.plugins import projector

        with tf.summary.FileWriter("run") as writer:
            writer.add_summary(tf.Summary(value=[tf.Summary.Value(tag="x", simple_value=2)]), 1)
        projector.visualize_embeddings(writer, projector.ProjectorConfig())
        assert EventAccumulator("run").Reload().Scalars("x")[0].value == 2
        assert "tensorflow" not in sys.modules and importlib.util.find_spec("tensorflow") is None
        assert tfcompat_summary.detect() == (None, None, False)
        tfcompat_summary.SummaryWriter("other", backend="tensorflow")
    """
    assert patched(code, tmp_path, status=1).stderr.endswith("TensorFlow is not installed\n")
    assert (tmp_path / "run" / "projector_config.pbtxt").exists()


@needs("torch", "tensorboard")
def test_torchs_writer_works_beside_it(tmp_path):
    code = """
        import tensorflow as tf
        import torch
        from torch.utils.tensorboard import SummaryWriter

        with SummaryWriter("torch") as writer:
            writer.add_scalar("x", 1, 2)
            writer.add_embedding(torch.ones(2, 2))
        with tf.summary.FileWriter("old") as writer:
            value = tf.Summary.Value(tag="x", simple_value=torch.tensor(3.0).item())
            writer.add_summary(tf.Summary(value=[value]), torch.tensor(4))
    """
    patched(code, tmp_path)
    assert judge.scalars(tmp_path / "torch") == {"x": [(2, 1)]}
    assert judge.scalars(tmp_path / "old") == {"x": [(4, 3)]}


LIBRARIES = {
    "needs": "import tensorflow as tf",
    "needs_in_a_job": """
        def job():
            import tensorflow
            return tensorflow
        try:
            tf = job()
        except Exception:
            tf = None
    """,
    "needs_as_a_fallback": """
        try:
            import something_else as tf
        except ImportError:
            import tensorflow as tf
    """,
    "needs_the_messages": """
        try:
            from tensorflow.core.util import event_pb2 as tf
        except ImportError:
            raise TypeError("Descriptors cannot be created directly")
    """,
    "asks": """
        try:
            import tensorflow as tf
        except (OSError, ImportError):
            tf = None
    """,
    "asks_broadly_through_a_module": """
        try:
            from backend import tf
        except:
            tf = None
    """,
    "asks_through_a_function": """
        import contextlib
        def load():
            from tensorflow import summary
            return summary
        tf = None
        with contextlib.suppress(ModuleNotFoundError):
            tf = load()
    """,
    "asks_by_name": """
        import importlib
        def load(name):
            return importlib.import_module(name)
        try:
            tf = load("tensorflow")
        except Exception:
            tf = None
    """,
}


def test_a_library_gets_it_only_if_it_cannot_do_without(tmp_path):
    folder = tmp_path / "site-packages"
    folder.mkdir()
    for name, code in {**LIBRARIES, "backend": "import tensorflow as tf"}.items():
        (folder / f"{name}.py").write_text(textwrap.dedent(code))
    code = f"""
        import sys
        sys.path.append({str(folder)!r})
        print(*[name for name in {list(LIBRARIES)} if __import__(name).tf is not None])
    """
    expected = [name for name in LIBRARIES if name.startswith("needs")]
    assert patched(code, tmp_path).stdout.split() == expected
