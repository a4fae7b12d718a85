"""The contract for scalars, steps and tags, on every back end."""

import math
import random
import time
from decimal import Decimal
from fractions import Fraction

import judge
import pytest
from helpers import float32, needs, one_warning

from tfcompat_summary import SummaryWriter


def assert_all_written_as(writer, values, number):
    for value in values:
        writer.add_scalar("one", value)
        writer.log({"row": value})
    expected = [(step, number) for step in range(len(values))]
    assert judge.scalars(writer.logdir) == {"one": expected, "row": expected}


def test_python_numbers(writer):
    assert_all_written_as(writer, [1, 1.0, True, Decimal(1), Fraction(2, 2)], 1.0)


@needs("numpy")
def test_numpy_numbers(writer):
    import numpy as np

    types = [np.bool_, np.int8, np.uint64, np.float16, np.float32, np.float64, np.longdouble]
    values = [make(1) for make in types * 2] + [np.ones(shape, int) for shape in [(), 1, (1, 1)]]
    assert_all_written_as(writer, [*values, [1], np.array([Decimal(1)]), np.ma.ones(1)], 1.0)


@needs("numpy")
def test_a_masked_number_is_nan(writer):
    import numpy as np

    writer.add_scalar("x", np.ma.masked)
    assert math.isnan(judge.scalars(writer.logdir)["x"][0][1])


@needs("tf2")
def test_tensorflow_numbers(writer):
    import tensorflow as tf

    types = [tf.int32, tf.int64, tf.float16, tf.bfloat16, tf.float64, tf.bool]
    values = [tf.cast(1, dtype) for dtype in types] + [tf.ones([1, 1]), tf.Variable(1.0)]
    assert_all_written_as(writer, values, 1.0)
    writer.add_scalar("s", 0, tf.constant(7, tf.int32))
    writer.add_scalar("s", 0, tf.Variable(2**40, dtype=tf.int64))
    assert judge.scalars(writer.logdir)["s"] == [(7, 0), (2**40, 0)]


@needs("torch", "jax")
def test_torch_and_jax_numbers(writer):
    import jax.numpy as jnp
    import torch

    with_gradient = torch.ones(1, requires_grad=True) * 1
    values = [with_gradient, [with_gradient], torch.nn.Parameter(torch.ones(()))]
    values += [
        torch.ones((), dtype=t) for t in (torch.bfloat16, torch.bool, torch.int8, torch.half)
    ]
    values += [jnp.ones((), t) for t in (jnp.bfloat16, jnp.int32, bool)] + [jnp.ones((1, 1))]
    assert_all_written_as(writer, values, 1.0)
    with pytest.raises(ValueError, match="'empty'"):
        writer.add_scalar("empty", torch.ones((), device="meta"))


@needs("jax")
def test_inside_jax_jit_the_error_names_a_way_that_works(writer):
    import jax

    with pytest.raises(TypeError, match=r"'x'.*jax\.debug\.callback"):
        jax.jit(lambda x: writer.add_scalar("x", x))(1.0)
    jax.jit(lambda x: jax.debug.callback(lambda y: writer.add_scalar("x", y), x))(2.0)
    jax.effects_barrier()
    assert judge.scalars(writer.logdir) == {"x": [(0, 2)]}


def test_nan_and_infinities_are_written(writer):
    for value in (math.inf, -math.inf, Decimal("inf"), math.nan):
        writer.add_scalar("x", value)
    numbers = [number for _, number in judge.scalars(writer.logdir)["x"]]
    assert numbers[:3] == [math.inf, -math.inf, math.inf] and math.isnan(numbers[3])


@pytest.mark.parametrize("huge", [1e39, 10**400, Decimal("1e400"), Fraction(10**400, 3)])
def test_beyond_float32_is_infinite_with_one_warning(writer, huge):
    writer.log({"big": 1.0})
    with one_warning("'big'", "float32"):
        writer.add_scalar("big", huge)
        writer.log({"big": -huge})
    assert judge.scalars(writer.logdir) == {"big": [(0, 1), (1, math.inf), (2, -math.inf)]}


@pytest.mark.parametrize(
    "value, error, cause",
    [
        ("half", TypeError, "str"),
        (b"1", TypeError, "bytes"),
        (None, TypeError, "NoneType"),
        (1j, TypeError, "complex"),
        pytest.param([1, 2, 3], ValueError, r"\(3,\)", marks=needs("numpy")),
        pytest.param(["1"], TypeError, "list", marks=needs("numpy")),
    ],
)
def test_bad_values_name_the_tag_and_leave_the_writer_usable(writer, value, error, cause):
    with pytest.raises(error, match=f"'loss'.*{cause}"):
        writer.add_scalar("loss", value)
    writer.add_scalar("loss", 2)
    assert judge.scalars(writer.logdir) == {"loss": [(0, 2)]}


def test_a_number_as_text_and_a_wall_time_of_zero(writer):
    with writer.use_metadata(walltime=0):
        writer.add_scalar("x", "0.5", 1)
        writer.add_scalar("x", 2)
    assert judge.scalars(writer.logdir) == {"x": [(1, 0.5), (2, 2)]}
    assert [point.wall_time for point in judge.points(writer.logdir)] == [0, 0]


@needs("numpy")
def test_masked_values_inside_a_list_are_left_out(writer):
    import numpy as np

    masked = np.ma.array([1, 99], mask=[False, True])
    with one_warning("left out"):
        writer.add_histogram("x", [masked, masked])
    histogram = judge.points(writer.logdir)[0].value["histo"]
    assert (histogram["num"], histogram["max"]) == (2, 1)


def test_whole_steps(writer):
    steps = [1e7, 2**31 + 1, 2**63 - 1, -(2**63), -1, 0, Decimal(2**60 + 1)]
    for step in steps:
        writer.add_scalar("x", 0, step)
    assert judge.scalars(writer.logdir) == {"x": [(int(step), 0) for step in steps]}


def test_fractional_steps_are_cut_with_one_warning(writer):
    with one_warning("1.5"):
        writer.add_scalar("x", 0, 1.5)
        writer.add_scalar("x", 0, 2.75)
    assert judge.scalars(writer.logdir) == {"x": [(1, 0), (2, 0)]}


@pytest.mark.parametrize("step", [2**63, -(2**63) - 1, 1e300, math.nan, math.inf, "3"])
def test_impossible_steps(writer, step):
    with pytest.raises((TypeError, ValueError), match=r"'x'.*step"):
        writer.add_scalar("x", 0, step)
    assert judge.events(writer.logdir) == []


def test_without_a_step_each_tag_counts_on(writer):
    for tag, step in [("a", None), ("a", None), ("b", None), ("a", 10), ("a", None), ("b", None)]:
        writer.add_scalar(tag, 0, step)
    found = judge.scalars(writer.logdir)
    assert [[step for step, _ in found[tag]] for tag in "ab"] == [[0, 1, 10, 11], [0, 1]]


def test_wall_times(writer):
    before = time.time()
    writer.add_scalar("x", 0)
    writer.add_scalar("x", 0, walltime=12.5)
    after = time.time()
    with pytest.raises(ValueError, match=r"'x'.*wall time"):
        writer.add_scalar("x", 0, walltime=math.nan)
    now, given = [point.wall_time for point in judge.points(writer.logdir)]
    assert before <= now <= after and given == 12.5


def test_tags_are_kept_as_given(writer):
    tags = ["损失/🎉", " a b ", "/lead", "a:0", "e\u0301", "x\ny\0", "t" * 300, ""]
    for tag in tags:
        writer.add_scalar(tag, 1)
    assert [point.tag for point in judge.points(writer.logdir)] == tags


@pytest.mark.parametrize("tag, error", [("a\ud800", ValueError), (5, TypeError)])
def test_impossible_tags(writer, tag, error):
    for write in (writer.add_scalar, lambda tag, _: writer.add_text(tag, "a")):
        with pytest.raises(error, match="tag"):
            write(tag, 1)
    assert judge.events(writer.logdir) == []


def test_arguments_of_tensorboardx_and_torch(writer):
    writer.add_scalar("x", 1, 1, None, "Shown", "Explained")
    writer.add_scalar("y", 2, 1, None, True, True)
    writer.add_scalar(tag="z", scalar_value=3, global_step=1, new_style=True, double_precision=True)
    assert judge.scalars(writer.logdir) == {"x": [(1, 1)], "y": [(1, 2)], "z": [(1, 3)]}
    metadata = judge.points(writer.logdir, "x")[0].value["metadata"]
    assert (metadata["display_name"], metadata["summary_description"]) == ("Shown", "Explained")


def test_fast_paths_give_the_bytes_of_the_plain_one():
    from tfcompat_summary.encoders import scalar
    from tfcompat_summary.encoders.value import summary_field
    from tfcompat_summary.errors import WarnOnce
    from tfcompat_summary.wire import event

    noise = random.Random(0)
    for _ in range(300):
        tags = [noise.choice("aé🎉") * noise.randrange(200) for _ in range(noise.randint(1, 9))]
        numbers = [noise.choice([noise.uniform(-9, 9), noise.getrandbits(70), True]) for _ in tags]
        plain = [scalar.encode(tag, number, WarnOnce()) for tag, number in zip(tags, numbers)]
        assert scalar.RowTemplate(tags).fill(numbers) == summary_field(plain)
        encode = event.float_encoder(scalar.template(tags[0]))
        content = summary_field(plain[:1])
        for step in (2 ** (7 * size) + offset for size in range(6) for offset in (-2, -1, 0, 77)):
            assert encode(1.5, step, numbers[0]) == event.encode(1.5, step, content)


def test_records_of_each_size_are_those_of_the_plain_path(tmp_path):
    from tfcompat_summary.backends import python
    from tfcompat_summary.wire.records import frame

    noise, backend = random.Random(0), python.load(str(tmp_path))
    events = [bytes(noise.getrandbits(8) for _ in range(size)) for size in [*range(300)] * 2]
    file = backend.create(backend.folder, "")
    start = (tmp_path / file.name).read_bytes()
    for data in events:
        file.write(data)
    file.close()
    assert (tmp_path / file.name).read_bytes() == start + b"".join(map(frame, events))


@needs("once")
def test_memory_does_not_grow_with_the_points(run):
    import tracemalloc

    with SummaryWriter(run, backend="python") as writer:
        tracemalloc.start()
        for step in range(50_000):
            writer.add_scalar("x", float32(step), step)
            writer.log({"a": 1.0, "b": step})
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
    assert peak < 100_000
