"""Our message classes, beside the real ones."""

import copy
import pickle
import random
import types

import pytest
from helpers import needs

from tfcompat_summary.legacy.shims import messages as ours
from tfcompat_summary.legacy.shims import protos

pytestmark = needs("tensorboard", "no-tensorflow")

CLASSES = [
    name for name, value in vars(ours).items() if hasattr(value, "DESCRIPTOR") and name[0] != "_"
]


@pytest.fixture(scope="module")
def real():
    names = {}
    for module in vars(protos.modules()).values():
        names.update(vars(module))
    names.update({name: getattr(names["Summary"], name) for name in ("Audio", "Image", "Value")})
    assert names["Event"] is not ours.Event
    return types.SimpleNamespace(**names)


def arguments(descriptor, own, rng):
    """Random values for some of the fields, going by the real descriptor."""
    reals = [0.0, -0.0, 0.1, -1e30, float("inf"), 3]
    choices = {1: reals, 2: reals, 3: [0, -1, 2**63 - 1], 4: [0, 2**64 - 1], 5: [0, -1, 300]}
    choices.update({8: [False, True], 9: ["", "é\n"], 12: [b"", b"\xff"], 13: [0, 2**32 - 1]})

    def one(field):
        if field.message_type:
            return arguments(
                field.message_type, own.fields_by_name[field.name].kind.DESCRIPTOR, rng
            )
        if field.enum_type:
            return rng.choice([field.enum_type.values[1].name, 0, 2])
        return rng.choice(choices[field.type])

    chosen = [descriptor.fields_by_name[f.name] for f in own.fields if rng.random() < 0.6]
    by_oneof = {field.containing_oneof or field: field for field in chosen}
    return {
        f.name: [one(f) for _ in range(rng.randrange(3))] if f.default_value == [] else one(f)
        for f in by_oneof.values()
    }


@needs("newest-messages")
@pytest.mark.parametrize("name", CLASSES)
def test_the_same_bytes(real, name):
    from google.protobuf import text_format

    own, theirs, rng = getattr(ours, name), getattr(real, name), random.Random(0)
    for _ in range(50):
        values = arguments(theirs.DESCRIPTOR, own.DESCRIPTOR, rng)
        message, data = own(**values), theirs(**values).SerializeToString()
        assert message.SerializeToString() == data, values
        assert own.FromString(data) == pickle.loads(pickle.dumps(message)) == message
        assert text_format.Parse(str(message), theirs()) == theirs.FromString(data)


def changes(pb):
    """What old loggers and readers do, with all that they can see along the way."""
    import numpy as np

    event = pb.Event(step=np.int64(3), file_version="1", wall_time=None)
    yield event.summary.value == [], event.HasField("summary"), event.WhichOneof("what")
    value = event.summary.value.add()
    yield event.WhichOneof("what"), event.file_version, event.SerializeToString()
    value.tag, value.simple_value = b"loss", np.float64(0.1)
    yield value.tag, value.simple_value, value.HasField("simple_value"), value.image.width
    value.histo.bucket.extend(np.arange(3))
    value.histo.bucket_limit[:] = [1, 2]
    value.histo.bucket_limit.insert(0, np.float32(0.5))
    del value.histo.bucket[0]
    value.metadata.plugin_data.plugin_name = ""
    yield value.simple_value, list(value.histo.bucket), event.SerializeToString()
    twin, extra = copy.deepcopy(event), pb.Summary.Value(tag="a", simple_value=1e300)
    twin.summary.value.append(extra)
    extra.tag = "changed later"
    twin.MergeFrom(event)
    yield [v.tag for v in twin.summary.value], twin == event, twin.ByteSize()
    twin.session_log.CopyFrom(pb.SessionLog())
    yield [field.name for field, _ in twin.ListFields()], pb.SessionLog.START, pb.LogMessage.WARN
    twin.ParseFromString(event.SerializeToString() + b"\xf8\x01\x07")  # an unknown field
    twin.summary.value[0].ClearField("value")
    yield twin.SerializeToString()
    for mistake in (
        lambda: pb.Summary.Value(simple_value="1"),
        lambda: pb.Summary.Value(tag=1),
        lambda: pb.Summary.Value(name="x"),
        lambda: pb.Summary.Image(encoded_image_string="text"),
        lambda: pb.Event(step=1.5),
        lambda: pb.Event(step=2**63),
        lambda: pb.Event(summary=pb.Event()),
        lambda: event.HasField("step"),
        lambda: setattr(event, "summary", pb.Summary()),
        lambda: event.nothing,
    ):
        with pytest.raises((AttributeError, TypeError, ValueError)) as caught:
            mistake()
        yield caught.type


@needs("torch")  # This cell has a protobuf that is not pinned.
def test_the_same_behaviour(real):
    assert list(changes(ours)) == list(changes(real))
