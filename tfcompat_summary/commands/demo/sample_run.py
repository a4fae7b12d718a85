"""The made-up training run of `demo`."""

import importlib.util
import math
import os
import random
from typing import Any, List

from ...encoders.embedding import CONFIG_NAME
from ...graphs.outlines import Node, graph_def
from ...reader.events import first_value
from ...reader.runs import run_in
from ...system import folders, paths
from ...writer import SummaryWriter

STEPS = 100

_ABOUT = "A made-up training run from **tfcompat-summary demo**."
_CONFIG = {"learning_rate": 3e-4, "optimizer": "adam", "model": {"layers": [64, 64], "norm": True}}
_NODES = [
    Node("observation", "Placeholder", []),
    Node("dense/kernel", "Const", []),
    Node("dense/MatMul", "MatMul", ["observation", "dense/kernel"]),
    Node("dense/Relu", "Relu", ["dense/MatMul"]),
    Node("policy", "Softmax", ["dense/Relu"]),
]


def is_at(path: str) -> bool:
    """Whether the folder holds an earlier demo, and not a run of the user's own."""
    folder = paths.resolve(path)
    may_exist = paths.is_remote(folder) or os.path.isdir(folder)
    return may_exist and str(first_value(run_in(folder), "about")) == _ABOUT


def write(writer: SummaryWriter) -> List[str]:
    """Write the run, and return the missing packages that the remaining kinds would need."""
    _write_basics(writer)
    missing = []
    for module, package, write_part in (
        ("numpy", "numpy", _write_arrays),
        ("PIL", "Pillow", _write_drawings),
        ("matplotlib", "matplotlib", _write_figure),
    ):
        if importlib.util.find_spec(module) and "numpy" not in missing:
            write_part(writer)
        else:
            missing.append(package)
    return missing


def _write_basics(writer: SummaryWriter) -> None:
    noise = random.Random(0)
    writer.add_text("about", _ABOUT, 0)
    writer.add_config(_CONFIG)
    writer.add_custom_scalars_multilinechart(["train/loss", "eval/accuracy"], "demo", "Progress")
    writer.add_graph(graph_def(_NODES))
    for step in range(STEPS):
        loss = math.exp(-step / 25) + 0.05 * noise.random()
        writer.log({"train": {"loss": loss}, "eval": {"accuracy": 1 - 0.9 * loss}}, step)
        writer.add_scalars("return", {"best": 9 - 6 * loss, "mean": 7 - 7 * loss}, step)
    writer.add_hparams(_CONFIG, {"best/accuracy": 1 - 0.9 * loss})


def _waves(phase: float, size: int = 96) -> Any:
    """Return a colourful image, as CHW floats."""
    import numpy as np

    y, x = np.mgrid[-1 : 1 : size * 1j, -1 : 1 : size * 1j]
    return np.array(
        [0.5 + 0.5 * np.sin(7 * np.hypot(x, y) - phase + k * (x + 2)) for k in range(3)]
    )


def _write_arrays(writer: SummaryWriter) -> None:
    import numpy as np

    noise = np.random.RandomState(0)
    for step in range(0, STEPS, 10):
        writer.add_histogram("weights", noise.normal(step / 50, 1 - step / 150, 1000), step)
        writer.add_gradients([(noise.normal(0, 1 / (1 + step / 20), 1000), "kernel")], step)
        writer.add_image("samples/one", _waves(step / 10), step)
        labels = noise.rand(500) < 0.5
        logits = (labels - 0.5) * step / 30 + noise.randn(500)
        writer.add_pr_curve("detector", labels, 1 / (1 + np.exp(-logits)), step)

    writer.add_images("samples/batch", np.array([_waves(n, 32) for n in range(16)]))
    writer.add_histogram_raw(
        "lengths",
        min=0,
        max=6,
        num=60,
        sum=180,
        sum_squares=630,
        bucket_limits=range(1, 7),
        bucket_counts=[2, 10, 18, 18, 10, 2],
    )
    writer.add_pr_curve_raw(
        "counted",
        true_positive_counts=[5, 4, 2],
        false_positive_counts=[5, 2, 0],
        true_negative_counts=[0, 3, 5],
        false_negative_counts=[0, 1, 3],
        precision=[0.5, 0.67, 1],
        recall=[1, 0.8, 0.4],
    )
    seconds = np.arange(8000) / 8000
    chirp = 0.5 * np.sin(2 * np.pi * 440 * (seconds + seconds**2))
    writer.add_audio("chirp", chirp, 0, sample_rate=8000)
    writer.add_tensor("confusion", np.eye(3, dtype=np.int64))

    classes = noise.randint(3, size=100)
    points = 3 * np.eye(3, 8)[classes] + noise.randn(100, 8) / 2
    # A second demo purges the first one's events, but its embedding stays.
    if CONFIG_NAME not in folders.at(writer.logdir).names():
        writer.add_embedding(points, classes, np.array([_waves(2 * n, 16) for n in classes]))
    corners = np.array([[1, 1, 1], [-1, -1, 1], [1, -1, -1], [-1, 1, -1]])
    faces = [[0, 2, 3], [0, 3, 1], [0, 1, 2], [1, 3, 2]]
    writer.add_mesh("tetrahedron", corners, (corners + 1) * 127, faces)


def _write_drawings(writer: SummaryWriter) -> None:
    import numpy as np

    writer.add_image_with_boxes("samples/boxes", _waves(0), [[24, 30, 72, 72]], labels=["ring"])
    frames = [_waves(n * math.pi / 6, 64) for n in range(12)]
    writer.add_video("samples/video", np.array([frames]), fps=12)


def _write_figure(writer: SummaryWriter) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(3, 3))
    figure.add_subplot(111).plot([math.cos(step / 32) for step in range(STEPS)])
    writer.add_figure("samples/figure", figure)
