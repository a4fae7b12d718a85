"""What is written. Each workload prepares its data, and returns `write(writer)`."""

import functools

TAGS = [f"train/metric_{number}" for number in range(20)]


def number(step, index):
    return (step % 1000 + index) / 8  # exact in float32, so that checks can be exact too


def scalar_points(count):
    return [(TAGS[n % 20], number(n // 20, n % 20), n // 20 + 1) for n in range(count)]


def converter(kind):
    if kind == "numpy":
        import numpy as np

        return np.float32
    if kind == "tensor":
        import tensorflow as tf

        return tf.constant
    return float


def scalars(count, kind="float"):
    convert = converter(kind)
    points = [(tag, convert(value), step) for tag, value, step in scalar_points(count)]

    def write(writer):
        scalar = writer.scalar
        for tag, value, step in points:
            scalar(tag, value, step)

    return write


def rows(count):
    prepared = [{tag: number(n, i) for i, tag in enumerate(TAGS)} for n in range(count // 20)]

    def write(writer):
        for step, row in enumerate(prepared, start=1):
            writer.row(row, step)

    return write


def merged_summaries(count):
    """The bytes that `session.run(tf.summary.merge_all())` returns for 20 scalars."""
    import tensorflow as tf

    message = tf.compat.v1.Summary
    prepared = [
        message(value=[{"tag": tag, "simple_value": number(n, i)} for i, tag in enumerate(TAGS)])
        for n in range(count // 20)
    ]
    prepared = [summary.SerializeToString() for summary in prepared]

    def write(writer):
        for step, summary in enumerate(prepared, start=1):
            writer.summary(summary, step)

    return write


def endless(count, distinct_tags=False):
    """Holds no data itself, so that the process's memory is the writer's."""

    def write(writer):
        for n in range(count):
            tag = f"tag/{n}" if distinct_tags else TAGS[n % 20]
            writer.scalar(tag, number(n // 20, n % 20), n // 20 + 1)

    return write


def normal_sample(size):
    import numpy as np

    return np.random.RandomState(0).randn(size).astype(np.float32)


def histograms(count, size=1_000_000):
    values = normal_sample(size)
    return lambda writer: [writer.histogram("h", values, step) for step in range(count)]


def picture(kind, side=256):
    import numpy as np

    if kind == "noise":
        return np.random.RandomState(0).randint(256, size=(side, side, 3)).astype(np.uint8)
    if kind == "drawing":  # flat areas with sharp edges, like a plot or a game's screen
        y, x = np.mgrid[:side, :side]
        shades = (x // 24 + y // 16) % 3 + 3 * (np.hypot(x - 90, y - 140) < 60)
        return np.random.RandomState(0).randint(256, size=(6, 3)).astype(np.uint8)[shades]
    from PIL import Image
    from skimage import data

    return np.asarray(Image.fromarray(data.astronaut()).resize((side, side), Image.LANCZOS))


def images(count, kind, side=256):
    pixels = picture(kind, side)
    return lambda writer: [writer.image("i", pixels, step) for step in range(count)]


def make_run(folder, count, in_rows=False, image_count=0):
    """A run for readers, with the points of `scalar_points(count)`."""
    from tfcompat_summary import SummaryWriter

    pixels = picture("noise")
    with SummaryWriter(folder, backend="python", buffered=True) as writer:
        for step in range(count // 20):
            if image_count and step % (count // 20 // image_count) == 0:
                writer.add_image("image", pixels, step + 1)
            row = {tag: number(step, i) for i, tag in enumerate(TAGS)}
            if in_rows:
                writer.log(row, step + 1)
            else:
                for tag, value in row.items():
                    writer.add_scalar(tag, value, step + 1)


WORKLOADS = {
    "scalars": scalars,
    "numpy scalars": functools.partial(scalars, kind="numpy"),
    "tensor scalars": functools.partial(scalars, kind="tensor"),
    "rows": rows,
    "merged summaries": merged_summaries,
    "endless": endless,
    "distinct tags": functools.partial(endless, distinct_tags=True),
    "histogram": histograms,
    "histogram x10": functools.partial(histograms, size=10_000_000),
    "photo": functools.partial(images, kind="photo"),
    "noise": functools.partial(images, kind="noise"),
    "noise x10": functools.partial(images, kind="noise", side=810),
    "drawing": functools.partial(images, kind="drawing"),
}
