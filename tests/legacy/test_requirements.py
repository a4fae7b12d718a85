"""A project's requirements are read from each kind of file, as people write it."""

import pytest
from helpers import needs

from tfcompat_summary.legacy.detect.requirements import listed_in

pytestmark = needs("each-python")

CONDA = "name: x\nchannels:\n  - defaults\ndependencies:\n  - {}\n"
POETRY = "[tool.poetry.dependencies]\ntensorflow = {}\n"


@pytest.mark.parametrize(
    "name, text, versions",
    [
        ("requirements.txt", "numpy\r\n  TensorFlow == 2.2.0  # pinned\r\n", "==2.2.0"),
        ("requirements.txt", "tensorflow==2.2.0 \\\n    --hash=sha256:00\n", "==2.2.0"),
        ("requirements.txt", "-e .\n-r requirements.txt\n???\ntensorflow[gpu]<2.11", "<2.11"),
        ("requirements.txt", "tensorflow=2.2.0=mkl_py37h6e9ce2d_0", "==2.2.0"),
        ("requirements.txt", "Package    Version\n-------\ntensorflow    2.2.0", "==2.2.0"),
        ("requirements.txt", "tensorflow==2.2.0".encode("utf-16"), "==2.2.0"),
        ("requirements.txt", "tensorflow==2.2.0".encode("utf-8-sig"), "==2.2.0"),
        ("requirements.txt", "# café\ntensorflow==2.2.0".encode("cp1252"), "==2.2.0"),
        ("requirements-gpu.txt", "tensorflow~=2.2.0", "~=2.2.0"),
        ("requirements/base.txt", "tensorflow==2.2.*", "==2.2.*"),
        ("setup.py", "NEEDS = ['tensorflow>=2,<2.3']\nsetup(keywords=['tensorflow'])", "<2.3,>=2"),
        ("setup.cfg", "[options]\ninstall_requires =\n  numpy\n  tensorflow<2.3", "<2.3"),
        ("pyproject.toml", '[project]\ndependencies = ["tensorflow (<2.3)"]', "<2.3"),
        ("pyproject.toml", POETRY.format('"2.2.0"'), "==2.2.0"),
        ("pyproject.toml", POETRY.format('"^2.2"'), "==2.*,>=2.2"),
        ("pyproject.toml", POETRY.format('[{version = "~2.2.1"}]'), "==2.2.*,>=2.2.1"),
        ("Pipfile", '[packages]\ntensorflow = {version = "==2.2.0"}', "==2.2.0"),
        ("Pipfile", '[packages]\ntensorflow = "*"', ""),
        ("environment.yml", CONDA.format("conda-forge::tensorflow=2.2"), "==2.2.*"),
        ("environment.yaml", CONDA.format("pip:\n    - 'tensorflow==2.2.0'"), "==2.2.0"),
    ],
)
def test_each_kind_of_file(tmp_path, name, text, versions):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    found = [each for each, _ in listed_in(tmp_path) if each.name.lower() == "tensorflow"]
    assert [str(each.specifier) for each in found] == [versions]


def test_included_files_are_read_and_broken_ones_passed_over(tmp_path):
    files = {"requirements.txt": "-r base.txt", "base.txt": "keras==2.2.4", "setup.py": "print 1"}
    files.update({"pyproject.toml": "[project", "setup.cfg": "=", "Pipfile": "packages = 1"})
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    assert [str(each) for each, _ in listed_in(tmp_path)] == ["keras==2.2.4"]
