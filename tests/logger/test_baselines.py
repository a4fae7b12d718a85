"""With PyPI's baselines as the client, and as the yardstick."""

import inspect

import judge
import pytest
from helpers import needs, script

pytestmark = needs("baselines")


def test_every_public_name_takes_the_same_arguments(fresh_logger):
    import baselines.logger as theirs

    for name, original in vars(theirs).items():
        is_constant = name.isupper()
        if name[0] == "_" or not (
            is_constant or getattr(original, "__module__", "") == theirs.__name__
        ):
            continue
        ours = getattr(fresh_logger, name)
        if is_constant:
            assert ours == original
        else:
            parameters = list(inspect.signature(original).parameters)
            assert list(inspect.signature(ours).parameters)[: len(parameters)] == parameters


def test_the_names_that_only_github_has(fresh_logger):
    names = {"get_current", "get_rank_without_mpi_import", "profile_kv", "set_comm"}
    assert names <= set(fresh_logger.__all__)


def test_the_same_files(fresh_logger, tmp_path):
    import baselines.logger as theirs

    def contents(logger, folder):
        # One new key a row, since baselines orders several by chance.
        with logger.scoped_configure(str(folder), ["log", "csv", "json"]):
            for row in ({"b": 0.125}, {"b": 1234.5, "long/name": 1e-7}, {"a": 3, "b": "text"}):
                logger.logkvs(row)
                logger.dumpkvs()
        log = (folder / "log.txt").read_text()
        tables = [(folder / name).read_text() for name in ("progress.csv", "progress.json")]
        return log[log.index("\n---") :], tables

    assert contents(fresh_logger, tmp_path / "ours") == contents(theirs, tmp_path / "theirs")


@needs("tf1", "pandas")
def test_its_readers_read_our_output(fresh_logger, run):
    import baselines.logger as theirs

    fresh_logger.configure(run, ["csv", "json", "tensorboard"])
    for number in (1, 2):
        fresh_logger.logkvs({"x": number, "#y": -number})
        fresh_logger.dumpkvs()
    frames = [theirs.read_csv(run / "progress.csv"), theirs.read_json(run / "progress.json")]
    for frame in [*frames, theirs.read_tb(str(run / "tb"))]:
        assert frame.to_dict("list") == {"x": [1, 2], "#y": [-1, -2]}


@pytest.fixture
def project(tmp_path):
    """Holds an algorithm that gets at baselines' logger in each of the usual ways."""
    (tmp_path / "algorithm.py").write_text(
        "from baselines import logger\n"
        "from baselines.logger import logkv\n"
        "import baselines.logger\n"
        "def train():\n"
        "    logger.logkv('a', 1)\n"
        "    logkv('b', 2)\n"
        "    baselines.logger.dumpkvs()\n"
    )
    return tmp_path


INSTALL, IMPORT = "logger.install()", "import algorithm"
CONFIGURE = "logger.configure('run', ['csv', 'tensorboard'])"


@pytest.mark.parametrize(
    "order", [(INSTALL, IMPORT), (IMPORT, INSTALL), (INSTALL, IMPORT, INSTALL)]
)
def test_install(project, order):
    lines = ["from tfcompat_summary import logger", *order, CONFIGURE, "algorithm.train()"]
    lines.append("assert algorithm.logger is logger and logger.__name__ == logger.__spec__.name")
    script("\n".join(lines), cwd=project)
    assert judge.scalars(project / "run" / "tb") == {"a": [(1, 1)], "b": [(1, 2)]}


def test_install_goes_on_with_a_run_that_the_old_logger_began(project):
    code = """
        import algorithm, tfcompat_summary
        algorithm.logger.configure("run", ["csv"])
        algorithm.logger.logkv("a", 0)
        algorithm.logger.dumpkvs()
        tfcompat_summary.logger.install()
        algorithm.train()
    """
    script(code, cwd=project)
    assert (project / "run" / "progress.csv").read_text() == "a,b\n0,\n1,2\n"


def test_install_under_other_names_and_without_the_package(tmp_path):
    (tmp_path / "mine" / "utils").mkdir(parents=True)
    (tmp_path / "mine" / "utils" / "__init__.py").write_text("from . import log\nkept = 1")
    (tmp_path / "mine" / "utils" / "log.py").write_text("raise RuntimeError")
    code = """
        from tfcompat_summary import logger
        for name in ("mine.utils.log", "absent.logger", "flat"):
            logger.install(name)
        import mine.utils.log, absent.logger, flat
        print(mine.utils.log is absent.logger is flat is logger, mine.utils.kept)
    """
    assert script(code, cwd=tmp_path).stdout == "True 1\n"
