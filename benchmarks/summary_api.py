"""`summary.scalar` beside `tf.summary.scalar`: CPU time a call, eagerly, in one process.

The rounds alternate, and each side's best counts. TensorFlow's reader checks what both wrote.
"""

import tempfile
import time

import checks
import report
import tensorflow as tf

from tfcompat_summary import summary

ROUNDS, CALLS, GOAL = 7, 2000, 40


def seconds_a_call(api):
    with tempfile.TemporaryDirectory() as folder:
        writer = api.create_file_writer(folder)
        start = time.process_time()
        with writer.as_default():
            for step in range(CALLS):
                api.scalar("loss", step / 4, step=step)
        writer.close()
        seconds = time.process_time() - start
        points = [(step, checks.number(value)) for step, value in checks.values(folder)]
    assert points == [(step, step / 4) for step in range(CALLS)]
    return seconds / CALLS


def measure():
    rounds = [(seconds_a_call(summary), seconds_a_call(tf.summary)) for _ in range(ROUNDS)]
    ours, theirs = map(min, zip(*rounds))
    rows = [
        [name, report.figure(seconds * 1e6), report.figure(seconds / ours)]
        for name, seconds in [("`summary.scalar`", ours), ("`tf.summary.scalar`", theirs)]
    ]
    report.table("One scalar in TF 2's style", ["Call", "CPU µs", "Ratio"], rows)
    return report.Goal("`summary.scalar`, faster than `tf.summary.scalar`", theirs / ours, GOAL)


if __name__ == "__main__":
    raise SystemExit(not measure().met)
