"""The bulk path against the plain one, on seeded runs of every form, with restarts and damage."""

import math
import random
import struct

import pytest
from helpers import needs, our_warnings

import tfcompat_summary as tfs
from tfcompat_summary import SummaryWriter, cli
from tfcompat_summary.commands.convert.from_run import Copier
from tfcompat_summary.commands.convert.renaming import Renaming
from tfcompat_summary.commands.convert.thinning import Thinning
from tfcompat_summary.encoders.value import metadata
from tfcompat_summary.reader import event_index, runs
from tfcompat_summary.reader.damage import DamageCollector
from tfcompat_summary.reader.event_index import index_event
from tfcompat_summary.reader.stream import stream
from tfcompat_summary.reader.tally import tally_plainly
from tfcompat_summary.wire import dtypes, event
from tfcompat_summary.wire.fields import Event, Summary, TensorProto, Value
from tfcompat_summary.wire.proto import double, float32, integer, nested
from tfcompat_summary.wire.records import frame

pytestmark = needs("numpy", "no-tensorflow")

SEEDS = range(20)


def tensor(dtype, field, data, shape=b""):
    head = integer(TensorProto.DTYPE, dtype) + nested(TensorProto.TENSOR_SHAPE, shape)
    return nested(Value.TENSOR, head + nested(field, data))


def simple(x):
    return float32(Value.SIMPLE_VALUE, x)


def packed(x, code="f", dtype=dtypes.FLOAT, field=TensorProto.TENSOR_CONTENT):
    return tensor(dtype, field, struct.pack(f"<{code}", x))


def string(x):
    return tensor(dtypes.STRING, TensorProto.STRING_VAL, b"\n" * int(abs(x) ** 3))


# For each family of tags, the ways to write what follows the tag.
SCALARS = [
    simple,
    lambda x: simple(math.nan if x < 0 else math.inf),
    lambda x: simple(x) + metadata("scalars", description="d" * 200),
    lambda x: metadata("scalars") + simple(x),
    lambda x: simple(0) + simple(x),
    lambda x: packed(x) + metadata("scalars"),
    lambda x: packed(x, field=TensorProto.FLOAT_VAL),
    lambda x: tensor(dtypes.FLOAT, TensorProto.FLOAT_VAL, struct.pack("<f", x) * (x > 0)),
    lambda x: packed(x, "d", dtypes.DOUBLE),
    lambda x: packed(int(x), "i", 3),
    lambda x: nested(Value.TENSOR, integer(1, dtypes.FLOAT) + float32(TensorProto.FLOAT_VAL, x)),
]
FAMILIES = {
    b"s": SCALARS,
    b"t": [lambda x: string(x) + metadata("text")],
    b"b": [string, lambda x: nested(Value.TENSOR, integer(1, dtypes.STRING))],
    b"i": [lambda x: nested(Value.IMAGE, nested(4, bytes(70_000 if x > 8.9 else int(x * x))))],
    b"h": [lambda x: metadata("hparams", nested(9, struct.pack("<d", x)))],
}
ODDITIES = [
    lambda x: simple(x) + nested(Value.TAG, b"other"),
    lambda x: simple(x) + metadata("scalars")[:-1] + b"\xff",
    lambda x: nested(Value.IMAGE, b"\xff"),
    lambda x: b"",
]


def write_any_file(path, noise, tags, step, restart_markers):
    """Tags keep to one way of writing, but for a share of the values."""
    records, rare = [frame(event.file_version(5))], noise.choice([0, 0, 0.01, 0.3])
    width = noise.choice([1, 1, 3, 200])
    for _ in range(400 // width + 2):
        step += noise.choice([-3] + [0, 1] * 40)
        time = noise.choice([math.nan, 0, 3e9]) if noise.random() < rare / 9 else noise.random()
        values = []
        row = noise.choices(tags, k=width) if rare or width < 9 else (tags * 100)[:width]
        for tag, usual, ways in row:
            way = noise.choice(ways) if noise.random() < rare else usual
            name = nested(Value.NODE_NAME if noise.random() < rare / 9 else Value.TAG, tag)
            values.append(nested(Summary.VALUE, name + way(noise.uniform(-9, 9))))
        content = nested(Event.SUMMARY, b"".join(values))
        payloads = [event.encode(time, step, content)]
        if noise.random() < rare / 3:
            others = [content + double(1, time), double(1, time) + content, b""]
            others += [event.encode(time, step, nested(field, b"")) for field in (4, 5)]
            others += [event.encode(time, step, nested(5, values[0] + integer(2, 1)))]
            payloads.append(noise.choice(others))
        if restart_markers and noise.random() < width / 400 and len(records) > 2:
            step -= noise.randrange(len(records) // 8 + 1)
            payloads += [event.encode(time, step, event.RESTART)] * restart_markers
        if noise.random() < rare / 100:  # The checksum is right, but the message may be wrong.
            at = noise.randrange(len(payloads[0]))
            payloads[0] = payloads[0][:at] + payloads[0][at + 1 :]
        records += map(frame, payloads)
    data = bytearray(b"".join(records))
    for _ in range(noise.choice([0, 0, 2])):
        data[noise.randrange(len(data))] ^= 1 << noise.randrange(8)
    path.write_bytes(data[: noise.choice([None, None, None, -3])])


def any_run(folder, seed, monkeypatch, kinds_mix):
    noise, tags = random.Random(seed), []
    monkeypatch.setattr("tfcompat_summary.reader.fast.blocks.BLOCK_SIZE", 4 ** (7 + seed % 4))
    monkeypatch.setattr(
        "tfcompat_summary.reader.fast.tags._MAX_NAMES_TO_LOOK_UP", [1, 500][seed % 3 > 0]
    )
    monkeypatch.setattr("tfcompat_summary.reader.records.is_being_written", lambda _: False)
    everything = [way for ways in FAMILIES.values() for way in ways] + ODDITIES
    for number in range(noise.choice([2, 12])):
        family = noise.choice([b"s"] * 8 + list(FAMILIES))
        ending = noise.choice([b"", b"", b"\0", b"/\xc3\xa9", b"\xff", b"/long" * 30])
        ways = FAMILIES[family]
        usual = noise.choice([ways[0], noise.choice(ways)])
        tag = b"%s%d%s" % (family, number, ending)
        tags.append((tag, usual, everything if kinds_mix else ways))
    folder.mkdir()
    step, markers = noise.choice([0, 100, 16_300, 2**40, -150]), noise.choice([0, 1, 2])
    for number in range(noise.choice([1, 2, 3])):
        write_any_file(folder / f"tfevents.{number}", noise, tags, step, markers)
    return runs.run_in(str(folder))


@pytest.mark.parametrize("seed", SEEDS)
def test_series(run, seed, monkeypatch):
    from tfcompat_summary.reader.series import read_series

    source = any_run(run, seed, monkeypatch, kinds_mix=False)
    plain, bulk, expected = DamageCollector(), DamageCollector(), {}
    for record in stream(source, plain):
        for entry in () if record.purged else record.event.entries:
            point = record.event.step, entry.number, record.event.wall_time
            expected.setdefault((entry.tag, entry.kind), []).append(point)
    for only_scalars in (False, True):
        by_key = read_series(source, lambda _: True, bulk, only_scalars=only_scalars)
        points = {key: list(zip(*(part.tolist() for part in by_key[key]))) for key in by_key}
        wanted = [item for item in expected.items() if item[0][1] == "scalar" or not only_scalars]
        assert list(map(repr, sorted(points.items()))) == list(map(repr, sorted(wanted)))
    assert expected and bulk.damages == plain.damages * 2


@pytest.mark.parametrize("seed", SEEDS)
def test_tally(run, seed, monkeypatch):
    from tfcompat_summary.reader.fast.tallying import tally_in_bulk

    def outcome(tally):
        watcher = DamageCollector()
        total = tally(source, watcher)
        # Their repr lets NaN equal itself, and keeps the order.
        ordered = repr((total.spans, total.falls, sorted(total.last.items())))
        return {**vars(total), "spans": None, "last": None}, ordered, watcher.damages

    source = any_run(run, 100 + seed, monkeypatch, kinds_mix=True)
    assert outcome(tally_in_bulk) == outcome(tally_plainly)


def events_in(records):
    """What each event means. A record that is copied whole may leave out a step of 0."""
    offset, events = 0, []
    while offset < len(records):
        (length,) = struct.unpack_from("<Q", records, offset)
        payload = records[offset + 12 : offset + 12 + length]
        assert records[offset : offset + length + 16] == frame(payload)
        index = index_event(payload)
        content = payload[max(index.wall_time_at.stop, index.step_at.stop) :]
        events.append((index.wall_time, index.step, content))
        offset += length + 16
    return events


@pytest.mark.parametrize("seed", SEEDS)
@needs("once")
def test_copies(run, seed, monkeypatch):
    from tfcompat_summary.commands.convert.from_blocks import records_in_bulk

    def outcome(records):
        copier, watcher = Copier(source, Renaming(*options), thinning), DamageCollector()
        with our_warnings() as said:
            events = events_in(b"".join(records(copier, watcher)))
        assert copier.count == len(events)
        return events, sorted(watcher.damages), said

    source, noise = any_run(run, 200 + seed, monkeypatch, seed % 2), random.Random(seed)
    options = noise.choice([([], []), ([], []), (["?0*"], []), ([], ["s1=new"])])
    others = [Thinning(["text"]), Thinning(mend=True), Thinning(every=3, max_points=50)]
    thinning = noise.choice([Thinning()] * 2 + others)
    assert outcome(records_in_bulk) == outcome(Copier.records)


def test_long_rows_of_one_size_in_different_orders(run, monkeypatch):
    monkeypatch.setattr("tfcompat_summary.reader.fast.blocks.BLOCK_SIZE", 30_000)
    noise, tags = random.Random(0), [f"t{number}" for number in range(1000)]
    with SummaryWriter(run) as writer:
        for step in range(6):
            tags = noise.sample(tags, len(tags)) if step % 2 else tags
            writer.log({tag: int(tag[1:]) + step for tag in tags}, step)
    by_tag = tfs.read_scalars(run)
    assert [by_tag[f"t{n}"].values.tolist() for n in range(1000)] == [
        list(range(n, n + 6)) for n in range(1000)
    ]


@pytest.mark.parametrize("width", [1, 20, 3000])
def test_usual_runs_need_no_plain_path(run, monkeypatch, width):
    """The tests above would pass as well if the bulk path gave up on everything."""
    import numpy as np

    noise, calls = random.Random(0), []
    with SummaryWriter(run, purge_step=0) as writer:
        for step in range(6000 // width):
            tags = [f"a/long/name/{n}" for n in range(width) if n == 0 or noise.random() < 0.9]
            writer.log({**dict.fromkeys(tags, 0.5), "note": "x" * noise.randrange(200)}, step)
    with SummaryWriter(run / "images") as writer:
        for step in range(50):
            writer.add_image("image", np.eye(step + 1), step, dataformats="HW")
            writer.add_scalar("x", 0, step)
    entry = event_index.Entry
    monkeypatch.setattr(event_index, "Entry", lambda *parts: calls.append(parts) or entry(*parts))
    assert len(tfs.read_scalars(run)) >= width * 0.9 and list(tfs.read_scalars(run / "images")) == [
        "x"
    ]
    assert cli.main(["convert", str(min(run.iterdir())), str(run.parent / "copy")]) == 0
    assert cli.main(["doctor", str(run.parent / "copy")]) == 0
    with SummaryWriter(run, resume=True) as writer:
        writer.add_text("note", "again")
    assert 0 < len(calls) < 10
