"""`sample_pickles.py FOLDER NAME...` pickles objects of ours that a checkpoint may hold.

`pickles_1/` and `pickles_2/` are what the two releases made of this, with TensorFlow 2.15 for the
back ends that need it. Never write those folders anew: users have checkpoints like them.
"""

import inspect
import io
import os
import pickle
import sys
import tempfile

import tfcompat_summary
from tfcompat_summary import SummaryWriter, logger
from tfcompat_summary.integrations import acme, fsrl, tensorforce

# These are torch.save's protocol, and the newest that Python 3.6 reads.
PROTOCOLS = (2, 4)


class TrainersWriter(SummaryWriter):
    """A user's subclass, in a circle of references with its trainer."""

    def __init__(self, logdir, trainer):
        super().__init__(logdir)
        self.trainer = trainer
        self._best = 0.75


def used(writer):
    writer.add_scalar("loss", 0.5, 7)
    writer.add_text("note", "first", 3)
    return writer


def writer():
    return used(SummaryWriter("run", filename_suffix=".mine"))


def closed_writer():
    with SummaryWriter("run") as writer:
        return used(writer)


def buffered_writer():
    return used(SummaryWriter("run", buffered=True, max_queue=50, flush_secs=60, resume=True))


def tf1_writer():
    return used(SummaryWriter("run", backend="tf1"))


def tf2_events_writer():
    return used(SummaryWriter("run", backend="tf2-events"))


def tf2_summary_writer():
    return used(SummaryWriter("run", backend="tf2-summary"))


def remote_writer():
    return used(SummaryWriter("memory://pickled/run"))


def silent_writer():
    return used(SummaryWriter("run", write_to_disk=False))


def subclass():
    trainer = {"epoch": 3}
    trainer["writer"] = used(TrainersWriter("run", trainer))
    return trainer["writer"]


def experiment():
    writer = SummaryWriter("run", purge_step=2)
    writer.add_scalars("pair", {"low": 1, "50%": 2}, 4)
    writer.add_hparams({"rate": 0.5}, {"score": 1})
    writer.add_hparams({"rate": 0.25}, {"score": 2})
    writer.add_custom_scalars_multilinechart(["pair"], title="older chart")
    return writer


def summary_writer():
    return used(tfcompat_summary.summary.create_file_writer("run", flush_millis=500))


def file_writer():
    import tensorflow as tf

    return tf.summary.FileWriter("run")


def tensorflow_module():
    """cloudpickle stores this with each function that uses `tf`, as in a model of baselines."""
    tfcompat_summary.patch(v1=True)
    import tensorflow as tf

    return tf


def events_writer():
    from tensorflow.python import pywrap_tensorflow

    writer = pywrap_tensorflow.EventsWriter(b"run/events")
    writer.InitWithSuffix(b".mine")
    return writer


def other_writers():
    import tensorboard_logger
    import tensorboardX

    writers = tensorboardX.SummaryWriter("run"), tensorboardX.FileWriter("run")
    return (*writers, tensorboard_logger.Logger("run"))


def messages():
    import tensorflow as tf

    summary = tf.Summary(value=[tf.Summary.Value(tag="loss", simple_value=0.5)])
    return summary, tf.Event(step=8, summary=summary), tf.SummaryMetadata.PluginData(content=b"x")


def vocabulary():
    from tensorflow.contrib import learn

    learn.preprocessing.VocabularyProcessor(3).fit(["to be or not to be"]).save("vocabulary")
    return learn.preprocessing.VocabularyProcessor.restore("vocabulary")


def tensorboard_format():
    output = logger.TensorBoardOutputFormat("run")
    output.writekvs({"loss": 0.5})
    return output


def new_logger():
    """The releases could not pickle a logger once it had dumped a row, or with an open table."""
    new = logger.Logger("run", [logger.HumanOutputFormat(io.StringIO())])
    new.logkv("loss", 0.5)
    return new, logger.ProfileKV("step"), logger.logkv


def acme_logger():
    made = acme.TFSummaryLogger("run", "actor")
    made.write({"a": {"b": 1}, "a/b": 2})
    return made


def acme_factory():
    return acme.make_logger_factory("run", time_delta=60, print_fn=print)


def fsrl_logger():
    made = fsrl.TensorboardLogger("run", log_txt=False, name="fsrl")
    made.store("update", episode=2)
    return made


def agent_summaries(size=3):
    spec = {"labels": ["configuration", "gradients"], "directory": "run", "steps": 10}
    return tensorforce.AgentSummaries(spec, inspect.currentframe())


def keras_callback():
    from tfcompat_summary.integrations.keras import TensorBoard

    callback = TensorBoard("run", update_freq="batch")
    callback.on_train_batch_end(0, {"loss": 0.5})
    return callback


def results():
    """The arrays are lists here, since Python 3.6 has no numpy that reads today's pickles."""
    with SummaryWriter("read") as writer:
        writer.add_histogram_raw("weights", 0, 2, 3, 3, 5, [1, 2], [2, 1], 1, walltime=9)
        writer.add_image("image", [[0, 255]], 1, walltime=9, dataformats="HW")
        writer.add_audio("sound", [0, 0.5], 1, sample_rate=8000, walltime=9)
    histogram, *others = tfcompat_summary.read_events("read")
    return (
        [histogram._replace(value=histogram.value._replace(limits=[1, 2], counts=[2, 1])), *others],
        tfcompat_summary.Scalars([7], [0.5], [9.0]),
        tfcompat_summary.Detection(None, "tensorflow-cpu", False),
        tfcompat_summary.FrozenGraph(["x:0"], ["y:0"]),
        tfcompat_summary.DamagedFileError("cut off"),
    )


def comparison():
    group = tfcompat_summary.Group({"rate": 0.5}, ["a"], [7], [[0.5]])
    return tfcompat_summary.Comparison({"rate=0.5": group}, "loss", "step", "by rate")


def dumps(name, protocol):
    """The pickle of what the function `name` makes in the working folder, with relative paths."""
    absolute, os.path.abspath = os.path.abspath, os.path.normpath
    try:
        return pickle.dumps(globals()[name](), protocol)
    finally:
        os.path.abspath = absolute


def main(folder, names):
    """Each file holds one pickle for each protocol, one after the other."""
    folder = os.path.abspath(folder)
    tfcompat_summary.patch()
    for name in names:
        with open(os.path.join(folder, f"{name}.pickle"), "wb") as file:
            for protocol in PROTOCOLS:
                os.chdir(tempfile.mkdtemp())
                file.write(dumps(name, protocol))


if __name__ == "__main__":
    import sample_pickles  # Under this name, the tests can find the subclass.

    sample_pickles.main(sys.argv[1], sys.argv[2:])
