"""The time that logging adds to a small training, ours beside the stock logger."""

import importlib
import os
import statistics
import tempfile
import time
from types import SimpleNamespace

import checks
from bench import Side
from child import Job
from report import Goal, Table

EPOCHS, UPDATES = 10, 10
NO_CALLBACK = "no callback"
SETTINGS = {"as it comes": {}, "with histograms": {"histogram_freq": 1}}
LOGGERS = {"baselines": "baselines.logger", "ours": "tfcompat_summary.logger"}


def steps_of(folder, tag):
    return [step for step, value in checks.values(folder) if value.tag == tag]


def fitting(owner, options, folder):
    """Three dense layers on 1,000 examples, of which a fifth validate."""
    import numpy as np
    import tensorflow as tf

    from tfcompat_summary.integrations.keras import TensorBoard

    keras, noise, folders = tf.keras, np.random.RandomState(0), []
    x, y = noise.rand(1000, 20).astype("float32"), noise.randint(10, size=1000)
    layers = [keras.layers.Dense(64, "relu"), keras.layers.Dense(64, "relu")]
    model = keras.Sequential([keras.Input([20]), *layers, keras.layers.Dense(10, "softmax")])
    model.compile("adam", "sparse_categorical_crossentropy", metrics=["accuracy"])
    callback = {"Keras's": keras.callbacks.TensorBoard, "ours": TensorBoard}.get(owner)

    def fit(epochs=EPOCHS):
        folders.append(tempfile.mkdtemp(dir=folder))
        callbacks = [callback(folders[-1], **options)] if callback else []
        model.fit(x, y, epochs=epochs, validation_split=0.2, verbose=0, callbacks=callbacks)

    fit(epochs=1)  # This traces the model's functions.
    return Job(fit, lambda _: folders[-1])


def keras_fit(bench, root):
    sides = {NO_CALLBACK: Side(fitting, None, {}, root, host="tensorflow")}
    for setting, options in SETTINGS.items():
        for owner in ("Keras's", "ours"):
            sides[f"{owner}, {setting}"] = Side(fitting, owner, options, root, host="tensorflow")
    results = bench.take_turns(sides, turns=3)
    bare = results.pop(NO_CALLBACK)["cpu"]
    for result in results.values():
        assert steps_of(os.path.join(result["outcome"], "train"), "epoch_loss") == [*range(EPOCHS)]

    added = {name: 100 * (result["cpu"] / bare - 1) for name, result in results.items()}
    rows = [[name, 1000 * result["cpu"], added[name]] for name, result in results.items()]
    title = f"A Keras `fit` of {EPOCHS} short epochs, with a `TensorBoard` callback"
    yield Table(
        title, ["", "CPU ms", "added, %"], [[NO_CALLBACK, 1000 * bare, 0], *rows], in_manual=True
    )
    for setting in SETTINGS:
        cost = results[f"ours, {setting}"]["cpu"] / results[f"Keras's, {setting}"]["cpu"]
        yield Goal(f"A small `fit` with our callback over Keras's, {setting}", cost, at_most=True)


class Pendulum:
    """gym's task, as the batch of one environment that ppo2 expects."""

    num_envs = 1

    def __init__(self):
        import gym

        self._env = gym.make("Pendulum-v0")
        self.observation_space = self._env.observation_space
        self.action_space = self._env.action_space
        self.reset, self.close = self._env.reset, self._env.close

    def step(self, actions):
        observation, reward, is_done, _ = self._env.step(actions[0])
        return self.reset() if is_done else observation, [reward], [is_done], []


def learning(module_name, folder):
    """ppo2 logs a row for each update. So little is lost in the noise, and is timed by itself."""
    import tensorflow as tf
    from baselines.ppo2 import policies, ppo2

    logger, seconds, folders = importlib.import_module(module_name), [], []

    def timed(function):
        def call(*arguments):
            start = time.thread_time()  # Both loggers do all their work in the calling thread.
            function(*arguments)
            seconds[-1] += time.thread_time() - start

        return call

    def learn():
        folders.append(tempfile.mkdtemp(dir=folder))
        seconds.append(0)
        timed(logger.configure)(folders[-1], ["stdout", "log", "csv", "tensorboard"])
        ppo2.logger = SimpleNamespace(logkv=timed(logger.logkv), dumpkvs=timed(logger.dumpkvs))
        with tf.Graph().as_default(), tf.Session():
            sizes = {"nsteps": 128, "total_timesteps": 128 * UPDATES, "log_interval": 1}
            ppo2.learn(policy=policies.MlpPolicy, env=Pendulum(), ent_coef=0.0, lr=3e-4, **sizes)
        timed(logger.Logger.CURRENT.close)()

    return Job(learn, lambda _: [folders[-1], statistics.median(seconds)])


def ppo2(bench, root):
    options = {"python": "tf1", "host": "tensorflow"}
    sides = {name: Side(learning, module, root, **options) for name, module in LOGGERS.items()}
    rows = []
    for name, result in bench.take_turns(sides, turns=2).items():
        folder, seconds = result["outcome"]
        assert steps_of(folder, "policy_loss") == [*range(1, UPDATES + 1)]
        rows.append([name, 1000 * result["cpu"], 1000 * seconds, 100 * seconds / result["cpu"]])
    title = f"{UPDATES} updates of baselines' ppo2 on TF 1.15, logged to four formats"
    yield Table(title, ["logger", "CPU ms", "of that in the logger", "%"], rows, in_manual=True)
    yield Goal("ppo2's time in our logger over baselines'", rows[1][2] / rows[0][2], at_most=True)


def measure(bench):
    with tempfile.TemporaryDirectory(dir=bench.root) as root:
        yield from keras_fit(bench, root)
        yield from ppo2(bench, root)
