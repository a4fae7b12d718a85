"""Reads what a writer left with TensorFlow's reader, and compares it with what was given."""

import functools
import glob
import io
import os

import workloads


@functools.lru_cache(None)
def tensorflow():
    """Its import sets TF2_BEHAVIOR, which would change the TensorFlow 1 of later children."""
    import tensorflow as tf

    os.environ.pop("TF2_BEHAVIOR", None)
    return tf


def files(folder):
    return sorted(glob.glob(os.path.join(folder, "**", "*tfevents*"), recursive=True))


def values(folder):
    """Each step and value, up to any damage in each file."""
    tf = tensorflow()
    for path in files(folder):
        try:
            for event in tf.compat.v1.train.summary_iterator(path):
                yield from ((event.step, value) for value in event.summary.value)
        except tf.errors.DataLossError:
            continue


def number(value):
    return float(array(value.tensor)) if value.HasField("tensor") else value.simple_value


def array(tensor):
    return tensorflow().make_ndarray(tensor)


def digest(columns):
    """The count, and sums that change if a point is lost, altered or given another's step."""
    pairs = [pair for steps, values in columns for pair in zip(steps, values)]
    return [len(pairs), sum(s for s, _ in pairs), sum((s % 97 + 1) * v for s, v in pairs)]


@functools.lru_cache(None)
def expected_digest(count):
    _, numbers, steps = zip(*workloads.scalar_points(count))
    return digest([(steps, numbers)])


def check_written(folder, workload, count):
    import numpy as np
    from PIL import Image

    points = list(values(folder))
    assert len(points) == count, f"{folder}: {len(points)} values, not {count}"
    last, large = points[-1][1], workload.endswith("x10")
    if workload.startswith("histogram"):
        total = (
            array(last.tensor)[:, 2].sum() if last.HasField("tensor") else sum(last.histo.bucket)
        )
        assert total == (10**7 if large else 10**6), f"{folder}: the histogram counts {total}"
    elif workload.split()[0] in ("photo", "noise", "drawing"):
        png = (
            last.tensor.string_val[2]
            if last.HasField("tensor")
            else last.image.encoded_image_string
        )
        given = workloads.picture(workload.split()[0], 810 if large else 256)
        assert (np.asarray(Image.open(io.BytesIO(png))) == given).all(), f"{folder}: other pixels"
    else:
        columns = [step for step, _ in points], [number(value) for _, value in points]
        assert digest([columns]) == expected_digest(count), f"{folder}: other numbers"
