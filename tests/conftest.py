import configparser
import gc
import os
import warnings

import cell
import pytest

from tfcompat_summary import SummaryWriter

os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "2")
for variable in list(os.environ):
    if variable.startswith(("OPENAI_", "TFCOMPAT_", "PMI_", "PMIX_", "OMPI_", "MV2_", "SLURM_")):
        del os.environ[variable]
for variable in ("RANK", "WORLD_SIZE", "TF_CONFIG", "TPU_WORKER_ID", "JOB_COMPLETION_INDEX"):
    os.environ.pop(variable, None)

pytest.register_assert_rewrite("board", "helpers", "judge")


def pytest_collection_modifyitems(config, items):
    """Leave out the tests that are for other cells, and refuse any that is for none."""
    tox = configparser.ConfigParser(interpolation=None)
    tox.read(str(config.rootdir / "tox.ini"))
    all_cells = [cell.features(name) for name in tox["tox"]["env_list"].split() if name != "lint"]
    kept, others = [], []
    for item in items:
        needs = {feature for mark in item.iter_markers("needs") for feature in mark.args}
        if not any(needs <= offered for offered in all_cells):
            raise pytest.UsageError(f"{item.nodeid} needs {needs}, which no cell offers")
        is_repeat = "extras-only" in cell.FEATURES and needs <= cell.features("py314-notf")
        (kept if needs <= cell.FEATURES and not is_repeat else others).append(item)
    config.hook.pytest_deselected(items=others)
    items[:] = kept


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport():
    report = (yield).get_result()
    if report.skipped:
        report.outcome = "failed"
        report.longrepr = f"A skip counts as a failure; use @needs instead. {report.longrepr}"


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
