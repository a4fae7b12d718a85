"""Reads the scalars in the folder `source` through the other paths to `summary_iterator`."""

import glob
import json

import tensorflow as tf
from tensorflow.python.summary.summary_iterator import summary_iterator

(path,) = glob.glob("source/*tfevents*")
found = [
    [
        ["tensor", float(tf.make_ndarray(value.tensor))]
        if value.HasField("tensor")
        else ["simple_value", value.simple_value]
        for event in read(path)
        for value in event.summary.value
        if value.tag == "x"
    ]
    for read in (getattr(tf.compat, "v1", tf).train.summary_iterator, summary_iterator)
]
with open("iterator_paths.json", "w") as file:
    json.dump(found, file)
