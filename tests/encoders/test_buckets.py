import pytest
from helpers import needs


@needs("numpy")
@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_counting_by_bits_equals_sorting(dtype):
    import numpy as np

    from tfcompat_summary.encoders import buckets

    noise = np.random.RandomState(0)
    on_edges = np.append(buckets.edges()[1:-1], [-0.0, np.finfo(dtype).max]).astype(dtype)
    beside = [np.nextafter(on_edges, on_edges.dtype.type(to)) for to in (-np.inf, 0, 1e30)]
    any_bits = np.frombuffer(noise.bytes(800_000), dtype)
    for data in (on_edges, -on_edges, *beside, any_bits, noise.randn(70_000).astype(dtype)):
        data = data[np.isfinite(data)]
        expected = np.histogram(data.astype(float), buckets.edges())[0].tolist()
        assert buckets.count_by_bits(data).tolist() == expected
        assert buckets.count_by_sorting(data).tolist() == expected
