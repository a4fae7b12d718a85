"""The ways in and out, and the table of names."""

import builtins
import os
import pathlib
import re
import runpy
import shutil

import pytest
from helpers import after_tensorflow, needs, python, script

from tfcompat_summary.legacy import catalogue, engine
from tfcompat_summary.legacy.engine.importlib_bootstrap import ImportFunctions
from tfcompat_summary.legacy.engine.journal import Journal

HERE = os.path.dirname(__file__)


@needs("tensorflow", "distinct-tensorflow")
def test_patching_after_the_import(tmp_path):
    after_tensorflow(os.path.join(HERE, "lifecycle.py"), "after", cwd=tmp_path)


@needs("tensorflow", "sampled-tensorflow")  # test_programs.py patches first in every cell.
def test_patching_before_the_import(tmp_path):
    python(os.path.join(HERE, "lifecycle.py"), "before", cwd=tmp_path)


def test_asking_for_nothing_changes_and_loads_nothing(tmp_path):
    code = """
        import builtins, importlib, sys
        def state():
            return list(sys.meta_path), builtins.__import__, importlib.import_module
        before = state()
        from tfcompat_summary import patch, unpatch
        assert state() == before
        with patch(v1=True, replace_logger=True):
            assert state() != before
            heavy = {"tensorflow", "tensorboard", "numpy", "scipy", "google.protobuf", "packaging"}
            assert not heavy & set(sys.modules)
        assert state() == before
    """
    script(code, cwd=tmp_path)


def test_a_foreign_import_hook_between_two_of_ours_sees_every_import():
    class Proxy:
        def __getattr__(self, name):
            return getattr(inner, name)

        def __call__(self, name, *args):
            seen.append(("foreign", name))
            return inner(name, *args)

    seen, journal = [], Journal()
    try:
        ImportFunctions(["os"], lambda name, _: seen.append(("first", name)), journal)
        inner = builtins.__import__
        journal.set(builtins, "__import__", Proxy())
        ImportFunctions(["re"], lambda name, _: seen.append(("second", name)), journal)
        ImportFunctions(["io"], lambda name, _: seen.append(("third", name)), journal)
        exec("import os, re, sys")
    finally:
        journal.undo()
    names = "foreign os, first os, second re, foreign re, foreign sys"
    assert seen == [tuple(pair.split()) for pair in names.split(", ")]


@needs("broken")
def test_a_broken_tensorflow_shows_its_own_error(tmp_path):
    code = "import tfcompat_summary; tfcompat_summary.patch(); import tensorflow"
    patched = python("-c", code, cwd=tmp_path, status=1)
    plain = python("-c", "import tensorflow", cwd=tmp_path, status=1)
    assert patched.stderr.splitlines()[-1] == plain.stderr.splitlines()[-1]


@needs("no-tensorflow", "baselines")
@pytest.mark.parametrize("imported_first", [False, True])
def test_replace_logger_and_back(tmp_path, imported_first):
    code = f"""
        import sys, tfcompat_summary
        if {imported_first}:
            from baselines.logger import logkv
        with tfcompat_summary.patch(replace_logger=True):
            import baselines.logger
            assert baselines.logger is tfcompat_summary.logger
            assert not {imported_first} or logkv is tfcompat_summary.logger.logkv
        import baselines.logger
        assert baselines.logger.logkv.__module__ == "baselines.logger"
        assert not {imported_first} or logkv is baselines.logger.logkv
    """
    script(code, cwd=tmp_path)


@needs("each-python")
def test_the_page_of_restored_names_is_up_to_date():
    generator = runpy.run_path(os.path.join(HERE, "..", "..", "scripts", "restored_names.py"))
    page = generator["PAGE"].read_text("utf-8")
    assert page == generator["page"](), "Run scripts/restored_names.py."
    assert re.search(r"\| `tensorflow.summary` \| .*`FileWriter`.* \|  \| yes \|", page)


def test_the_engine_names_no_library():
    for path in pathlib.Path(engine.__file__).parent.rglob("*.py"):
        assert not re.search(
            r"(?i)tensorflow|scipy|baselines|keras|quirk", path.read_text("utf-8")
        ), path


def test_nothing_reads_bytecode():
    for path in pathlib.Path(engine.__file__).parents[1].rglob("*.py"):
        found = re.search(
            r"import (dis|opcode)\b|f_lasti|co_(code|consts|names)", path.read_text("utf-8")
        )
        assert not found, path


def test_the_catalogue_holds_no_replacement():
    rows = [row for rows in catalogue.rows().values() for row in rows]
    sources = [source for row in rows for source in (*row.sources, row.stand_in or "")]
    sources += [hook.source for hook in catalogue.hooks()]
    assert len(sources) > 1000 and [source for source in sources if "catalogue" in source] == []


@needs("each-python")
def test_a_new_library_is_one_new_file(tmp_path):
    shutil.copytree(
        str(pathlib.Path(engine.__file__).parents[2]), str(tmp_path / "tfcompat_summary")
    )
    (tmp_path / "tfcompat_summary" / "legacy" / "catalogue" / "trial.py").write_text(
        "from ..engine.rows import Row\n"
        "ROWS = [Row('colorsys.old.root', ('math:sqrt',)), Row('absent.pi', (), 'math:pi')]"
    )
    code = """
        import tfcompat_summary
        tfcompat_summary.patch()
        from colorsys.old import root
        import absent
        print(root(4), round(absent.pi, 2))
    """
    assert script(code, cwd=tmp_path).stdout == "2.0 3.14\n"
