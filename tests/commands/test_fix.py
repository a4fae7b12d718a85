import json
import os
import shutil
import subprocess
import sys

import pytest
from helpers import needs

from tfcompat_summary.legacy import catalogue
from tfcompat_summary.legacy.detect import changed_calls, changes

pytestmark = needs("no-tensorflow")

OLD = "import tensorflow as tf\ntf.Session()\n"
LINES = "import tfcompat_summary\n\ntfcompat_summary.patch(v1=True)\n\n"
EDITS_CALLS = sys.version_info >= (3, 8)


@pytest.fixture
def fix(cli, tmp_path):
    """Gives the files that `--fix` has changed, having made sure that a second one would not."""

    def contents():
        files = (path for path in tmp_path.rglob("*") if path.is_file())
        return {path.relative_to(tmp_path).as_posix(): path.read_bytes() for path in files}

    def fix(path="."):
        before = contents()
        cli("check", "--fix", path)
        after = contents()
        assert "nothing to edit" in cli("check", "--diff", path).err
        return {
            name: data.decode("latin-1") for name, data in after.items() if data != before.get(name)
        }

    return fix


# The new lines belong at the `|`.
LAYOUTS = [
    f"|{OLD}",
    f"|{OLD}".rstrip(),
    f"#!/usr/bin/env python\n# Copyright\n|{OLD}",
    f"# Copyright\n\n|# The libraries\n{OLD}",
    f'"""One.\n\nimport two\n"""\n\nfrom __future__ import (\n\tdivision,\n)\n\n|{OLD}',
    f"\xef\xbb\xbf|{OLD}",
    f"\n# coding: latin-1 \xe9\n|{OLD}x = '\xe9'  # \xe9\n",
    f"# coding: gbk\n|{OLD}x = '\xd6\xd0'\n",
    f"'''\x0c\xe2\x80\xa8'''\n|{OLD}if tf:\n\tx = 1  \n",
    "|@staticmethod\ndef f(): pass\n" + OLD,
]


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_no_other_byte_changes(fix, tmp_path, ending):
    layouts = {f"s{number}.py": text for number, text in enumerate(LAYOUTS)}
    for name, text in layouts.items():
        (tmp_path / name).write_bytes(text.replace("|", "").replace("\n", ending).encode("latin-1"))
    assert fix() == {
        name: text.replace("|", LINES).replace("\n", ending) for name, text in layouts.items()
    }


def test_a_statement_after_a_semicolon(fix, write):
    write(f"from __future__ import division; {OLD}")
    added = "import tfcompat_summary; tfcompat_summary.patch(v1=True); "
    assert fix() == {"train.py": f"from __future__ import division; {added}{OLD}"}


def test_only_the_scripts_that_need_it_are_edited(cli, fix, write):
    write({"model.py": OLD, "train.py": "import model\nprint(1)", "modern.py": "print(1)"})
    write({"old_keras.py": "from keras.layers.core import Dense\nDense(1)", "two.py": "print 1"})
    edited = fix()
    assert sorted(edited) == ["old_keras.py", "train.py"]
    assert 'patch(keras="2.2")' in edited["old_keras.py"]
    assert json.loads(cli("check", "train.py", "--json").out)["commands"][-1] == "python train.py"


@pytest.mark.parametrize(
    "given, wanted",
    [
        ("", "v1=True"),
        ("replace_writers=True", "v1=True, replace_writers=True"),
        ('keras="3"', 'keras="3"'),
        ("v1=False", "v1=False"),
    ],
)
def test_a_call_of_the_users_own(fix, write, tmp_path, given, wanted):
    code = "from tfcompat_summary import patch\npatch({})\n" + OLD
    write(code.format(given))
    fix()
    assert (tmp_path / "train.py").read_text() == code.format(wanted)


@pytest.mark.parametrize("has_old_names", [False, True])
def test_changed_calls_are_edited_where_no_hook_reaches(fix, write, has_old_names):
    start = OLD * has_old_names
    write({"helper.py": "def f(): xrange(1)", "test_it.py": "def test_it(): xrange(1)"})
    write(start + "import helper\nhelper.f(), '\xe9', xrange( 2 ), {}.iteritems()  # xrange")
    edited = fix()
    line = "tfcompat_summary.patch(v1=True)" if has_old_names else "tfcompat_summary.patch()"
    assert line in edited["train.py"].splitlines()
    assert sorted(edited) == ["test_it.py"] * EDITS_CALLS + ["train.py"]
    if EDITS_CALLS:
        assert edited["test_it.py"] == "def test_it(): range(1)"
        assert edited["train.py"].endswith("range( 2 ), as_before({}).iteritems()  # xrange")
        assert "from tfcompat_summary import as_before\n" in edited["train.py"]


@needs("newest-messages")
def test_a_program_whose_edits_hide_its_age_is_edited_throughout(cli, fix, write):
    write({"helper.py": "def first(rows): return iter(rows).next()", "plain.py": "x = 1"})
    write("import helper, plain\nhelper.first(xrange(plain.x / 2))")
    assert "train.py:2 divides" in cli("check", "--diff", "train.py").err
    edited = fix("train.py")
    assert sorted(edited) == ["helper.py", "train.py"]
    assert edited["helper.py"].endswith("as_before(iter(rows)).next()")


def test_the_logger(fix, write):
    write({"alone.py": "from baselines import logger as log  # Ours.\nlog.dumpkvs()"})
    write({"shared.py": "import helper\nprint(1)", "helper.py": "import baselines.logger"})
    assert fix() == {
        "alone.py": "from tfcompat_summary import logger as log  # Ours.\nlog.dumpkvs()",
        "shared.py": LINES.replace("v1", "replace_logger") + "import helper\nprint(1)",
    }


def test_a_script_that_a_modern_one_imports(fix, write):
    code = "import tensorflow as tf\ndef load(): pass\nif __name__ == '__main__':\n\ttf.Session()"
    write({"old.py": code, "modern.py": "import old\nold.load()"})
    guard = 'if __name__ in ("__main__", "__mp_main__"):\n\t'
    assert fix()["old.py"] == LINES.replace("\n\n", "\n\n" + guard, 1) + code


def test_a_library(fix, write):
    model = "import tensorflow as tf\ndef build(): tf.Session()"
    write({"lib/__init__.py": '"""A library."""\nfrom .model import build', "lib/model.py": model})
    assert fix("lib") == {"lib/__init__.py": f'"""A library."""\n{LINES}from .model import build'}


def test_the_package_that_runs_before_a_module(fix, write):
    write({"rl/__init__.py": "", "rl/dqn/__init__.py": "from . import net", "rl/dqn/net.py": OLD})
    write({"rl/dqn/train.py": "from . import net\nif __name__ == '__main__': print(1)"})
    assert sorted(fix("rl/dqn/train.py")) == ["rl/dqn/__init__.py", "rl/dqn/train.py"]


def test_tests_get_one_conftest(cli, fix, write, tmp_path):
    test = "import tensorflow as tf\nclass TestIt:\n  def test_it(self): tf.{}()"
    write({"tests/a/test_a.py": test.format("Session"), "tests/b_test.py": test.format("Summary")})
    write({"tests/test_eager.py": test.format("GradientTape")})
    assert "test_eager.py needs eager mode" in cli("check", "--diff", ".").err
    assert fix() == {"tests/conftest.py": LINES[:-1]}
    write({"conftest.py": '"""Fixtures."""'})
    (tmp_path / "tests" / "conftest.py").unlink()
    assert fix() == {"conftest.py": f'"""Fixtures."""\n{LINES[:-1]}'}


@pytest.mark.parametrize("layout", [{"indent": 1, "ensure_ascii": False}, {"indent": 2}, {}])
def test_a_notebook(fix, tmp_path, layout):
    def saved(*texts):
        cells = [{"cell_type": "markdown", "source": ["\xe9 <"]}]
        cells += [{"cell_type": "code", "source": text.splitlines(True)} for text in texts]
        return json.dumps({"cells": cells}, **layout).replace(" <", " \\u003c").encode()

    first = ["", "%%writefile a.py\nimport os"]
    loop = "  x = '\xe9 <'\n  %time '\xe9', {}(3)"
    old = ["%tensorflow_version 1.x", f"!pip install six\n{OLD}", loop.format("xrange")]
    new = [
        "# " + old[0],
        f"!pip install six\n{LINES}{OLD}",
        loop.format("x" * (not EDITS_CALLS) + "range"),
    ]
    (tmp_path / "a.ipynb").write_bytes(saved(*first, *old))
    assert fix() == {"a.ipynb": saved(*first, *new).decode("latin-1")}


@needs("posix")
def test_modes_and_links(cli, fix, write, tmp_path):
    write({"src/train.py": OLD, "src/locked.py": OLD, "outside.py": OLD})
    source = tmp_path / "src"
    (source / "train.py").chmod(0o750)
    (source / "locked.py").chmod(0o444)
    (source / "alias.py").symlink_to("train.py")
    (source / "far.py").symlink_to("../outside.py")
    refusal = cli("check", "--fix", "src", status=2).err
    assert "read-only src/locked.py" in refusal and "far.py is left as it is" in refusal
    assert (source / "train.py").read_text() == OLD

    (source / "locked.py").unlink()
    assert fix("src") == {"src/train.py": LINES + OLD, "src/alias.py": LINES + OLD}
    assert (source / "alias.py").is_symlink()
    assert (source / "train.py").stat().st_mode & 0o777 == 0o750


def test_a_failed_write_leaves_the_file(cli, write, tmp_path, monkeypatch):
    def fail(*_):
        raise OSError("the disk is full")

    write(OLD)
    monkeypatch.setattr(os, "replace", fail)
    assert "the disk is full" in cli("check", "--fix", ".", status=2).err
    assert [path.read_text() for path in tmp_path.glob("*.py*")] == [OLD]


@needs("posix")
def test_git_applies_the_diff(cli, fix, write, tmp_path):
    test = "import tensorflow as tf\ndef test_it(): tf.Session()"
    write({"train.py": OLD.rstrip(), "crlf.py": OLD.replace("\n", "\r\n"), "test_it.py": test})
    copy = tmp_path / ".copy"
    shutil.copytree(str(tmp_path), str(copy), ignore=shutil.ignore_patterns(".*"))
    diff = cli("check", "--diff", ".").out.encode()
    subprocess.run(["git", "apply"], input=diff, cwd=str(copy), check=True)
    edited = fix()
    assert len(edited) == 3
    assert edited == {name: (copy / name).read_bytes().decode() for name in edited}


BINDINGS = """\
import numpy as np
total = loss = 0
order = np.arange(3)
lazy = map(f, rows)
for step in range(3):
    total += len(rows)
    loss += train()
"""


@pytest.mark.parametrize(
    "code, is_edited",
    [
        ("'%d of %.2f' % (step, total / rows.shape[0])", False),
        ("'%f' % loss", True),
        ("float(FLAGS.rate), int(np.mean(order))", False),
        ("float(np.mean(order, axis=0))", True),
        ("np.array([step, total]), np.random.choice(order, size)", False),
        ("'%f' % float(loss)", True),
        ("np.mean(a == b), np.sum((a - b) ** 2), np.reshape(np.exp(a), shape)", False),
        ("np.array(rows)", True),
        ("np.savez(path, rows=rows)", True),
        ("np.vstack(rows)", False),
        ("np.vstack(lazy)", True),
        ("order[1:] = loss", False),
        ("order[1] = loss", True),
    ],
)
def test_a_call_is_left_if_its_values_are_harmless(monkeypatch, code, is_edited):
    monkeypatch.setattr(changes, "in_force", lambda _: catalogue.changes())
    sites = changed_calls.find(BINDINGS + code, is_old=True)
    assert len(sites) == is_edited
    if EDITS_CALLS:
        assert changed_calls.find(changed_calls.edited(BINDINGS + code, sites), is_old=True) == []
