import os
import sys

import cell
import pytest
from helpers import needs, script

from tfcompat_summary import detect
from tfcompat_summary.environment.detect import tf_release


@pytest.fixture
def site(tmp_path, monkeypatch):
    import packaging.version  # noqa: F401 (while it can still be found)

    monkeypatch.setattr(sys, "path", [str(tmp_path / "missing"), str(tmp_path)])
    monkeypatch.delitem(sys.modules, "tensorflow", raising=False)
    for name in ["tensorflow_estimator-9.0.dist-info", "tensorflow_io_gcs_filesystem-9.dist-info"]:
        (tmp_path / name).mkdir()
    return tmp_path


@pytest.mark.parametrize(
    "folder, distribution, version",
    [
        ("tensorflow-1.4.0.dist-info", "tensorflow", "1.4.0"),
        ("tensorflow_cpu_aws-2.15.1.dist-info", "tensorflow-cpu-aws", "2.15.1"),
        ("intel_tensorflow-2.9.1.dist-info", "intel-tensorflow", "2.9.1"),
        ("nvidia_tensorflow-1.15.5+nv23.3.dist-info", "nvidia-tensorflow", "1.15.5+nv23.3"),
        ("tensorflow_tpu-2.18.0.dist-info", "tensorflow-tpu", "2.18.0"),
        ("tf_nightly_cpu-3.0.0.dev20270101.dist-info", "tf-nightly-cpu", "3.0.0.dev20270101"),
        ("tensorflow-1.15.0-py3.7.egg-info", "tensorflow", "1.15.0"),
        ("tensorflow-2.4.0_custom_build.dist-info", "tensorflow", "2.4.0"),
    ],
)
def test_finds_each_distribution(site, folder, distribution, version):
    (site / folder).mkdir()
    found = detect()
    assert (str(found.tf_version), found.tf_distribution) == (version, distribution)
    assert not found.tf_imported
    assert tf_release() == found.tf_version.release


def test_it_sees_what_a_notebook_has_installed_since(site):
    os.utime(site, (0, 0))
    assert tf_release() == ()
    (site / "tensorflow-2.16.0rc1.dist-info").mkdir()
    assert tf_release() == (2, 16, 0)


def test_neighbours_do_not_count(site):
    assert detect() == (None, None, False)


@needs("tensorflow")
def test_never_imports_tensorflow(tmp_path):
    code = """
        import sys
        from tfcompat_summary import detect
        print(detect().tf_version.release[:2], "tensorflow" in sys.modules)
    """
    assert script(code, cwd=tmp_path).stdout == f"{cell.TF_VERSION} False\n"
