import random
import struct

import judge
import pytest
from helpers import needs, script

from tfcompat_summary.wire import crc, event, proto

EDGES = sorted({s * (2**b + d) for b in range(63) for d in (-1, 0) for s in (1, -1)} | {-(2**63)})


@pytest.mark.parametrize("function", [crc.crc32c, crc.portable_crc32c])
def test_crc_check_values(function):
    assert function(b"123456789") == 0xE3069283
    assert function(bytes(32)) == 0x8A9136AA
    assert function(b"") == 0


@pytest.mark.parametrize("checksum", [0, 1, 0x7FFF, 0x8000, 0x12345678, 2**31, 2**32 - 1])
def test_the_mask_is_a_rotation_and_an_offset(checksum, monkeypatch):
    monkeypatch.setattr(crc, "crc32c", lambda _: checksum)
    bits = format(checksum, "032b")
    assert crc.masked_crc(b"") == (int(bits[-15:] + bits[:-15], 2) + 0xA282EAD8) % 2**32


@needs("numpy")
def test_the_compiled_checksum_is_loaded_without_its_slow_package(tmp_path):
    """On Python 3.6 and 3.7, the package's import takes longer than all the rest of our start."""
    code = """
        import sys
        from tfcompat_summary.wire import crc
        assert crc.crc32c is not crc.portable_crc32c
        assert not {"google_crc32c", "pkg_resources"} & set(sys.modules)
    """
    assert script(code, cwd=tmp_path).returncode == 0


@needs("each-python")
def test_varints_round_trip():
    for number in EDGES:
        data = proto.varint(number)
        assert proto.read_varint(b"x" + data + b"y", 1) == (number, 1 + len(data))


@needs("messages")
def test_events_are_byte_for_byte_those_of_protobuf():
    Event = judge.messages()[0].Event
    for step in filter(None, EDGES):
        assert event.encode(1.5, step, b"") == Event(wall_time=1.5, step=step).SerializeToString()
    expected = Event(wall_time=2.0, file_version="brain.Event:2")
    assert event.file_version(2.0) == expected.SerializeToString()


@needs("each-python")
def test_fields_reads_each_wire_type():
    data = (
        proto.integer(1, -5) + proto.double(2, 0.5) + proto.string(300, "é") + proto.float32(4, 2)
    )
    assert [field[:3] for field in proto.fields(data)] == [
        (1, proto.VARINT, -5),
        (2, proto.FIXED64, struct.pack("<d", 0.5)),
        (300, proto.DELIMITED, "é".encode()),
        (4, proto.FIXED32, struct.pack("<f", 2)),
    ]


@needs("each-python")
def test_noise_is_read_to_its_end_or_refused():
    noise, refused = random.Random(0), 0
    for _ in range(2000):
        data = bytes(noise.randrange(256) for _ in range(noise.randrange(1, 12)))
        try:
            assert list(proto.fields(data))[-1][3] == len(data)
        except proto.DecodeError:
            refused += 1
    assert 0 < refused < 2000
