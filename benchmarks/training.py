"""The time that logging adds to a small training, ours beside the stock logger."""

import functools
import importlib
import os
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
LOGGERS = {"baselines' logger": "baselines.logger", "our logger": "tfcompat_summary.logger"}


def steps_of(folder, tag):
    return [step for step, value in checks.values(folder) if value.tag == tag]


@functools.lru_cache(None)
def small_fit():
    """Three dense layers on 1,000 examples, of which a fifth validate. All sides share them."""
    import numpy as np
    import tensorflow as tf

    keras, noise = tf.keras, np.random.RandomState(0)
    x, y = noise.rand(1000, 20).astype("float32"), noise.randint(10, size=1000)
    layers = [keras.layers.Dense(64, "relu"), keras.layers.Dense(64, "relu")]
    model = keras.Sequential([keras.Input([20]), *layers, keras.layers.Dense(10, "softmax")])
    model.compile("adam", "sparse_categorical_crossentropy", metrics=["accuracy"])
    return functools.partial(model.fit, x, y, validation_split=0.2, verbose=0)


def fitting(owner, options, folder):
    import tensorflow as tf

    from tfcompat_summary.integrations.keras import TensorBoard

    callback = {"Keras's": tf.keras.callbacks.TensorBoard, "ours": TensorBoard}.get(owner)

    def fit(epochs=EPOCHS):
        run = tempfile.mkdtemp(dir=folder)
        small_fit()(epochs=epochs, callbacks=[callback(run, **options)] if callback else [])
        return run

    fit(epochs=1)  # Tracing and imports are not timed.
    return Job(fit, str)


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
        import numpy as np

        observation, reward, is_done, _ = self._env.step(actions[0])
        return self.reset() if is_done else observation, [reward], np.array([is_done]), []


def learning(module_name, folder):
    """ppo2 logs a row for each update. Noise would hide so little, so the calls are timed."""
    import tensorflow as tf
    from baselines.ppo2 import policies, ppo2

    logger, seconds = importlib.import_module(module_name), {}

    def timed(part, function, *arguments):
        start = time.thread_time()  # Both loggers do all their work in the calling thread.
        function(*arguments)
        seconds[part] += time.thread_time() - start

    def logged(train):
        run = tempfile.mkdtemp(dir=folder)
        seconds.update(files=0, rows=0)
        timed("files", logger.configure, run, ["stdout", "log", "csv", "tensorboard"])
        train()
        timed("files", logger.Logger.CURRENT.close)
        return run

    def learn():
        ppo2.logger = SimpleNamespace(
            logkv=functools.partial(timed, "rows", logger.logkv),
            dumpkvs=functools.partial(timed, "rows", logger.dumpkvs),
        )
        with tf.Graph().as_default(), tf.Session():
            sizes = {"nsteps": 128, "total_timesteps": 128 * UPDATES, "log_interval": 1}
            ppo2.learn(policy=policies.MlpPolicy, env=Pendulum(), ent_coef=0.0, lr=3e-4, **sizes)

    logged(lambda: (logger.logkv("x", 0), logger.dumpkvs()))  # Imports are not timed.
    return Job(lambda: logged(learn), lambda run: [run, seconds["files"], seconds["rows"]])


def ppo2(bench, root):
    options = {"python": "tf1", "host": "tensorflow"}
    sides = {name: Side(learning, module, root, **options) for name, module in LOGGERS.items()}
    rows = []
    for name, result in bench.take_turns(sides, turns=1).items():
        folder, for_files, for_rows = result["outcome"]
        assert steps_of(folder, "policy_loss") == [*range(1, UPDATES + 1)]
        rows.append([name, 1000 * result["cpu"], 1000 * for_files, 1000 * for_rows / UPDATES])
        share = 100 * (for_files + for_rows) / result["cpu"]
        yield Goal(f"The share of {name} in a short ppo2", share, at_most=True, unit="%")
    title = f"{UPDATES} updates of baselines' ppo2 on TF 1.15, logged to four formats"
    header = ["", "CPU ms in all", "to open and close", "for each row"]
    yield Table(title, header, rows, in_manual=True)


def measure(bench):
    with tempfile.TemporaryDirectory(dir=bench.root) as root:
        yield from keras_fit(bench, root)
        yield from ppo2(bench, root)
