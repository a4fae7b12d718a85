"""`add_summary` recognises scalars that it has seen, and gives what the full check would."""

import random
import struct

import judge
import pytest

from tfcompat_summary.encoders import known_scalars, serialized
from tfcompat_summary.encoders.known_scalars import KnownScalars
from tfcompat_summary.encoders.value import metadata, summary_entry
from tfcompat_summary.wire import fields, proto


def message(numbers, after=b""):
    return b"".join(
        summary_entry(tag, proto.float32(fields.Value.SIMPLE_VALUE, number) + after)
        for tag, number in numbers.items()
    )


def outcome(data, known, monkeypatch):
    monkeypatch.setattr(serialized, "_known", known)
    try:
        return serialized.of_summary(data)
    except ValueError as error:
        return str(error)


@pytest.mark.parametrize("after", [b"", metadata("scalars")], ids=["bare", "with metadata"])
def test_a_change_to_any_byte_has_the_outcome_of_the_full_check(after, monkeypatch):
    noise, original, recognised = random.Random(0), message({"a": 1, "é/b": 2, "": 3}, after), set()
    for position in range(len(original)):
        for flip in (1, 0x80, noise.randrange(1, 256)):
            changed, known = bytearray(original), KnownScalars()
            changed[position] ^= flip
            changed = bytes(changed)
            outcome(original, known, monkeypatch)
            if known.tags_of(changed) is not None:
                recognised.add(position)
            plain = outcome(changed, KnownScalars(), monkeypatch)
            assert outcome(changed, known, monkeypatch) == plain
    floats = [original.index(struct.pack("<f", number)) for number in (1, 2, 3)]
    assert recognised == {start + offset for start in floats for offset in range(4)}


def test_messages_of_one_length_keep_their_own_tags_and_steps(writer):
    rows = [{"a": 1, "bc": 2}, {"de": 3, "f": 4}, {"g": 5, "hi": 6}]
    for step in range(3):
        for row in rows:
            writer.add_summary(message({tag: number * step for tag, number in row.items()}))
    expected = {tag: [(n, x * n) for n in range(3)] for row in rows for tag, x in row.items()}
    assert judge.scalars(writer.logdir) == expected


def test_endless_new_tags_are_forgotten(monkeypatch):
    monkeypatch.setattr(known_scalars, "_MAX_BYTES", 5000)
    known, messages = KnownScalars(), [message({f"tag{number}": 0}) for number in range(100)]
    for data in messages:
        known.learn(data, ["any"])
    remembered = [data for data in messages if known.tags_of(data)]
    assert messages[-1] in remembered and len(remembered) < 20
