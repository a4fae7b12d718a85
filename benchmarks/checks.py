"""Reads what a writer left with TensorFlow's reader, and compares it with what was given."""

import glob
import io
import os

import numpy as np
import readers
import tensorflow as tf
import workloads
from PIL import Image


def files(folder):
    return sorted(glob.glob(os.path.join(folder, "**", "*tfevents*"), recursive=True))


def values(folder):
    """Each step and value, up to any damage in each file."""
    for path in files(folder):
        try:
            for event in tf.compat.v1.train.summary_iterator(path):
                yield from ((event.step, value) for value in event.summary.value)
        except tf.errors.DataLossError:
            continue


def number(value):
    return float(tf.make_ndarray(value.tensor)) if value.HasField("tensor") else value.simple_value


def expected_digest(count):
    _, numbers, steps = zip(*workloads.scalar_points(count))
    return readers.digest([(steps, numbers)])


def check_written(folder, workload, count):
    points = list(values(folder))
    assert len(points) == count, f"{folder}: {len(points)} values, not {count}"
    last, large = points[-1][1], workload.endswith("x10")
    if workload.startswith("histogram"):
        total = (
            tf.make_ndarray(last.tensor)[:, 2].sum()
            if last.HasField("tensor")
            else sum(last.histo.bucket)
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
        assert readers.digest([columns]) == expected_digest(count), f"{folder}: other numbers"
