"""The expected pixels are those that scipy 1.2.3's own functions give."""

import pytest
from helpers import needs, script

from tfcompat_summary.legacy.shims.scipy_images import imread, imresize, imsave, toimage

pytestmark = needs("no-tensorflow", "numpy", "PIL")


@pytest.mark.parametrize(
    "values, dtype, options, pixels",
    [
        ([[10, 20]], "uint8", {}, [10, 20]),
        ([[10, 20, 40]], "int64", {}, [0, 85, 255]),
        ([[0.5, 0.5]], "float32", {}, [0, 0]),
        ([[-1, 0.25, 2]], "float64", {"cmin": 0, "cmax": 1}, [0, 64, 255]),
        ([[0, 1]], "float64", {"low": 10, "high": 20}, [10, 20]),
    ],
)
def test_values(values, dtype, options, pixels):
    import numpy as np

    assert list(toimage(np.array(values, dtype), **options).tobytes()) == pixels


@pytest.mark.parametrize(
    "shape, options, mode, size, first_pixel",
    [
        ((2, 5, 3), {}, "RGB", (5, 2), (0, 1, 2)),
        ((3, 2, 5), {}, "RGB", (5, 2), (0, 10, 20)),
        ((4, 2, 3), {}, "RGB", (2, 4), (0, 1, 2)),
        ((2, 5, 4), {}, "RGBA", (5, 2), (0, 1, 2, 3)),
        ((3, 5, 3), {"channel_axis": 2}, "RGB", (5, 3), (0, 1, 2)),
    ],
)
def test_channels(shape, options, mode, size, first_pixel):
    import numpy as np

    image = toimage(np.arange(np.prod(shape), dtype="uint8").reshape(shape), **options)
    assert (image.mode, image.size, image.getpixel((0, 0))) == (mode, size, first_pixel)


@pytest.mark.parametrize(
    "array, options, words",
    [
        ([1, 2], {}, "shape"),
        ([[[1, 2]]], {}, "shape"),
        ([[1, 2]], {"mode": "RGB"}, "channels"),
        ([[1, 2]], {"mode": "P"}, "palettes"),
        ([[1, 2]], {"high": 256}, "255"),
    ],
)
def test_bad_input(array, options, words):
    with pytest.raises(ValueError, match=words):
        toimage(array, **options)


@pytest.mark.parametrize(
    "arguments, dtype, pixels",
    [
        (((2, 4), "nearest"), "uint8", [[0, 0, 64, 64], [128, 128, 255, 255]]),
        ((200, "nearest"), "uint8", [[0, 0, 64, 64]] * 2 + [[128, 128, 255, 255]] * 2),
        ((0.5,), "uint8", [[112]]),
        (((1, 2), "bilinear", "F"), "float32", [[1, 2.5]]),
    ],
)
def test_imresize_stretches_all_but_mode_f(arguments, dtype, pixels):
    resized = imresize([[0, 1.0], [2, 4]], *arguments)
    assert (resized.dtype.name, resized.tolist()) == (dtype, pixels)


def test_imsave_stretches_and_imread_converts(tmp_path):
    path = str(tmp_path / "a.png")
    imsave(path, [[[-1, 0, 1.0], [1, 1, -1]]] * 3)  # Its three rows are not the channels.
    assert imread(path).tolist() == [[[0, 128, 255], [255, 255, 0]]] * 3
    assert imread(path, mode="L")[0, 0] == 104
    grey = imread(path, flatten=True)
    assert grey.dtype.name == "float32" and grey[0].tolist() == pytest.approx([104.206, 225.93])


@pytest.mark.parametrize(
    "misc, expected",
    [
        (None, "tfcompat_summary.legacy.shims.scipy_images"),
        ("def toimage(): 0", "scipy.misc"),
    ],
)
def test_a_scipy_without_misc_or_with_its_own_toimage(tmp_path, misc, expected):
    (tmp_path / "scipy").mkdir()
    (tmp_path / "scipy" / "__init__.py").write_text("")
    if misc:
        (tmp_path / "scipy" / "misc.py").write_text(misc)
    code = """
        import tfcompat_summary
        tfcompat_summary.patch()
        from scipy.misc import toimage
        print(toimage.__module__)
    """
    assert script(code, cwd=tmp_path).stdout.strip() == expected


def test_pillow_keeps_its_own_module_and_gains_its_old_filters(tmp_path):
    code = """
        import tfcompat_summary
        tfcompat_summary.patch()
        from PIL import Image
        assert Image.new("L", (2, 2)).resize((1, 1), Image.ANTIALIAS).size == (1, 1)
    """
    script(code, cwd=tmp_path)
