"""Old code with its calls rewritten, against the same code ported by hand and not patched."""

import importlib
import os
import sys

from bench import Side, ratio
from child import Job
from report import Goal, timings

# No TensorFlow runs here, since its time would hide ours.
PROGRAM = """
import math
import random
import numpy as np

class Pendulum:
    def __init__(self):
        self.state = (0.1, 0.0)

    def step(self, action):
        angle, speed = self.state
        speed += 0.05 * (15 * math.sin(angle) + 3 * float(action))
        speed = min(8.0, max(-8.0, speed))
        angle += 0.05 * speed
        self.state = (angle, speed)
        return np.array([math.cos(angle), math.sin(angle), speed]), -angle * angle

def simulate(steps=2000):
    random.seed(0)
    pendulum, rewards, memory = Pendulum(), np.zeros(steps), []
    for step in range(steps):
        action = random.randint(-2, 2)
        observation, reward = pendulum.step(action)
        rewards[step] = reward
        memory.append((observation, np.int64(action), reward))
    return memory

MEMORY = simulate()

def replay(batches=100):
    random.seed(0)
    for _ in range(batches):
        observations, actions, rewards = [], [], []
        for index in [random.randint(0, len(MEMORY) - 1) for _ in range(32)]:
            observation, action, reward = MEMORY[index]
            observations.append(np.array(observation, copy=False))
            actions.append(np.array(action, copy=False))
            rewards.append(reward)
        batch = np.array(observations), np.array(actions), np.array(rewards)
    return batch

LINES = ["%d 0.5 a few words of text" % number for number in range(2000)]

def parse():
    rows, labels = [], np.zeros(len(LINES))
    for number, line in enumerate(LINES):
        label, weight, *words = line.split()
        labels[number] = int(label)
        rows.append("%d words at %.2f" % (len(words), float(weight)))
    return rows

def convert():
    return [float(number) for number in range(20000)]
"""
WORK = {
    "simulate": "an environment's steps",
    "replay": "a replay buffer",
    "parse": "parsing a data set",
}
WORST = {"convert": "nothing but float() in a comprehension"}


def old_code(folder, function):
    sys.path.insert(0, folder)
    with importlib.import_module("tfcompat_summary").patch(v1=True):
        module = vars(importlib.import_module("old"))
    assert "__tfcompat_summary__" in module
    return Job(module[function], lambda result: repr(result[-1]))


def ported_code(function):
    module = {}
    exec(PROGRAM.replace("copy=False", "copy=None"), module)
    return Job(module[function], lambda result: repr(result[-1]))


def write_program(folder):
    os.makedirs(folder)
    with open(os.path.join(folder, "old.py"), "w") as file:
        file.write(PROGRAM)


def measure(bench):
    folder = bench.folder("old calls", write_program)
    extra = {}
    for function, title in {**WORK, **WORST}.items():
        sides = {
            "ported by hand": Side(ported_code, function, host="old calls"),
            "rewritten": Side(old_code, folder, function, host="old calls"),
        }
        results = bench.take_turns(sides, turns=25)
        assert results["rewritten"]["outcome"] == results["ported by hand"]["outcome"]
        yield timings(f"Changed calls in {title}", results, memory=False)
        extra[function] = 100 * (ratio(results, "rewritten", "ported by hand") - 1)
    worst = max(extra[function] for function in WORK)
    yield Goal("Extra time of old code under the rewritten calls", worst, 5, True, "%")
    yield Goal(f"The same, for {WORST['convert']}", extra["convert"], unit="%", at_most=True)
