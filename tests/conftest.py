import gc
import os
import sys
import warnings

import cell
import fuse_store
import pytest

from tfcompat_summary import SummaryWriter

os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "2")
for variable in list(os.environ):
    if variable.startswith(("OPENAI_", "TFCOMPAT_", "PMI_", "PMIX_", "OMPI_", "MV2_", "SLURM_")):
        del os.environ[variable]
for variable in ("RANK", "WORLD_SIZE", "TF_CONFIG", "TPU_WORKER_ID", "JOB_COMPLETION_INDEX"):
    os.environ.pop(variable, None)
# tox.ini names this pytest's plugins. One that a test starts must find ours as a user's would.
for variable in ("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "PYTEST_PLUGINS"):
    os.environ.pop(variable, None)

if "quick_imports" in sys.modules:
    sys.modules["quick_imports"].spare_the_collector()

pytest.register_assert_rewrite("board", "helpers", "judge")

# Few machines allow a mount, so this is the one feature that a cell may lack.
FUSE_OBSTACLE = fuse_store.obstacle() if "fuse" in cell.FEATURES else None
# These import numpy, and none of them could run without it.
collect_ignore = [] if "numpy" in cell.FEATURES else ["originals"]

PLAIN_CELL = cell.features("py315-notf")


def needs_of(item):
    return {feature for mark in item.iter_markers("needs") for feature in mark.args}


def refuse_if_lost(item, all_cells):
    """Stop the run if a test's marks keep it from the cells where it belongs."""
    needs = needs_of(item)
    if not any(needs <= offered for offered in all_cells):
        raise pytest.UsageError(f"{item.nodeid} needs {needs}, which no cell offers")
    if "each-python" in needs and (
        needs - {"each-python", "posix"} or "backend" in item.fixturenames
    ):
        raise pytest.UsageError(
            f"{item.nodeid} takes a back end or needs a package, so each-python is too few cells"
        )


def runs_here(item):
    needs = needs_of(item)
    is_repeat = "extras-only" in cell.FEATURES and needs <= PLAIN_CELL
    cannot_mount = "fuse" in needs and FUSE_OBSTACLE is not None
    return needs <= cell.FEATURES and not is_repeat and not cannot_mount


def pytest_collection_modifyitems(config, items):
    """Leave out the tests that are for other cells."""
    all_cells = [cell.features(name) for name in cell.names() if name != "lint"]
    for item in items:
        refuse_if_lost(item, all_cells)
        if "references" in needs_of(item):  # The first of them fetches the originals.
            item.add_marker(pytest.mark.timeout(900))
    config.hook.pytest_deselected(items=[item for item in items if not runs_here(item)])
    items[:] = filter(runs_here, items)


def pytest_terminal_summary(terminalreporter):
    left_out = [
        item for item in terminalreporter.stats.get("deselected", []) if "fuse" in needs_of(item)
    ]
    if FUSE_OBSTACLE and left_out:
        message = f"NOT RUN: {len(left_out)} FUSE tests, as mounting fails here: {FUSE_OBSTACLE}"
        terminalreporter.write_line(message, yellow=True, bold=True)


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport():
    report = (yield).get_result()
    if report.skipped:
        report.outcome = "failed"
        report.longrepr = f"A skip counts as a failure; use @needs instead. {report.longrepr}"


@pytest.fixture(scope="session", autouse=True)
def empty_cache(tmp_path_factory):
    """Keep tests from the user's cache. They have no originals, and `run` fetches none."""
    os.environ["TFCOMPAT_SUMMARY_CACHE"] = str(tmp_path_factory.mktemp("cache"))
    os.environ["TFCOMPAT_SUMMARY_OFFLINE"] = "1"


@pytest.fixture(params=cell.BACKENDS)
def backend(request):
    return request.param


@pytest.fixture
def run(tmp_path):
    """A folder for a run, which does not exist yet."""
    return tmp_path / "run"


@pytest.fixture
def writer(run, backend):
    opened = SummaryWriter(run, backend=backend)
    assert opened.backend == backend
    yield opened
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        opened.close()


@pytest.fixture
def fresh_logger(monkeypatch, tmp_path):
    """The logger module as a new process would find it."""
    from tfcompat_summary import logger

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    yield logger
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        for name in ("CURRENT", "DEFAULT"):
            if getattr(logger.Logger, name) is not None:
                getattr(logger.Logger, name).close()
            setattr(logger.Logger, name, None)
        gc.collect(1)
