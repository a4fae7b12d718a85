"""The fixtures and the marker. Every pytest session loads this, so it imports next to nothing."""

# mypy also runs where pytest is not installed.
# mypy: disable-error-code="import-not-found, untyped-decorator"

import os
from typing import Any, Generator

import pytest

from . import repeating
from .logs import SummaryLogs


@pytest.fixture
def summary_logs(tmp_path: Any) -> SummaryLogs:
    """An empty folder to log into, with what was logged there and assertions about it."""
    folder = tmp_path / "summary_logs"
    folder.mkdir()
    return SummaryLogs(folder)


@pytest.fixture
def summary_backend(request: Any, monkeypatch: Any) -> str:
    """Repeats the test on each available back end, which every writer then takes by default."""
    from ..backends.choice import ENVIRONMENT_VARIABLE, candidates, requested
    from ..errors import BackendError

    name = request.param if hasattr(request, "param") else repeating.backend_of(request.node)
    if name is None:
        message = "summary_backend repeats a test, so name it as an argument or in usefixtures"
        pytest.fail(message, pytrace=False)
    try:
        candidates(requested(name), os.curdir)
    except BackendError as error:
        pytest.skip(f"needs the back end {name}: {error}")
    monkeypatch.setenv(ENVIRONMENT_VARIABLE, name)
    return str(name)


def pytest_configure(config: Any) -> None:
    config.addinivalue_line(
        "markers", 'tf_version(versions): run only on these TensorFlows, such as ">=1.15,<2.16"'
    )


@pytest.hookimpl(tryfirst=True)  # It comes before pytest reads the `parametrize` markers.
def pytest_generate_tests(metafunc: Any) -> None:
    repeating.repeat_function(metafunc)


@pytest.hookimpl(hookwrapper=True)
def pytest_make_collect_report() -> Generator[None, Any, None]:
    report = (yield).get_result()
    report.result = repeating.with_methods_repeated(report.result)


@pytest.hookimpl(tryfirst=True)  # The fixtures of a skipped test may need its TensorFlow.
def pytest_runtest_setup(item: Any) -> None:
    for marker in item.iter_markers("tf_version"):
        if len(marker.args) != 1 or not isinstance(marker.args[0], str):
            pytest.fail('tf_version takes one string, such as "2.10" or ">=2.4"', pytrace=False)
        _skip_unless_on(marker.args[0])


def _skip_unless_on(versions: str) -> None:
    from ..environment.cells import matches
    from ..environment.detect import detect

    version = detect().tf_version
    # A mistyped range raises even where there is no TensorFlow.
    if not matches(version.base_version if version else "0", versions) or version is None:
        pytest.skip(f"needs TensorFlow {versions}, and here is {version or 'none'}")
