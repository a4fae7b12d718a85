"""Choosing tags and kinds, and how the results show themselves."""

import pytest
from helpers import needs, one_warning

import tfcompat_summary as tfs

pytestmark = needs("numpy", "no-tensorflow")


@pytest.fixture(autouse=True)
def logged(run):
    import numpy as np

    with tfs.SummaryWriter(run) as writer:
        for step in range(200):
            writer.log(dict.fromkeys(["q0", "q[0]", "train/loss", "train/acc"], 0.1), step)
        writer.add_image("image", np.zeros((3, 40, 50)))
        writer.add_audio("audio", np.zeros(800), 0, 8000)
        writer.add_histogram("histogram", np.arange(100))
        writer.add_text("text", "word " * 1000)


def tags_of_events(*arguments, **options):
    return list(dict.fromkeys(event.tag for event in tfs.read_events(*arguments, **options)))


@pytest.mark.parametrize("read", [lambda *given: list(tfs.read_scalars(*given)), tags_of_events])
def test_patterns_come_after_exact_names(run, read):
    assert read(run, ["train/*"]) == ["train/loss", "train/acc"]
    assert read(run, "q[0]") == ["q[0]"]
    assert read(run, "q[01]") == ["q0"]
    with one_warning("'train/los'", "did you mean train/loss"):
        assert read(run, ["q0", "train/los"]) == ["q0"]


def test_kinds(run):
    assert tags_of_events(run, kinds="image") == ["image"]
    assert tags_of_events(run, ["q0", "text"], kinds=["text", "audio"]) == ["text"]
    with pytest.raises(ValueError, match="'images' is not a kind"):
        tfs.read_events(run, kinds=["images"])


def test_reprs_are_short(run):
    assert max(len(repr(event)) for event in tfs.read_events(run)) < 200
    shown = repr(tfs.read_scalars(run)["q0"])
    assert shown == "<Scalars: 200 points, steps 0 to 199, last value 0.1>"


def test_media_show_themselves(run):
    image, audio, text = tfs.read_events(run, kinds=["image", "audio", "text"])
    assert image.value._repr_png_() == image.value.encoded
    assert image._repr_html_().startswith('<img src="data:image/png;base64,iVBOR')
    assert audio._repr_html_().startswith('<audio controls src="data:audio/wav;base64,UklGR')
    assert text._repr_html_() is None
