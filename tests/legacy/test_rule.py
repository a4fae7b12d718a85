"""Who asks decides, never how. numpy and scipy serve here, as they import quickly."""

import sys
import textwrap

import pytest
from helpers import command, needs, python

pytestmark = needs("no-tensorflow", "numpy", "scipy", "newest-messages")

# Each line asks for `np.float` in another way, and none counts on it.
QUESTIONS = """
import contextlib, inspect, operator
import numpy as np

class Wrapper:
    def __getattr__(self, name):
        return getattr(np, name)

def ask():
    name, answers = "float", []
    answers.append(hasattr(np, "float"))
    answers.append(hasattr(np, name))
    answers.append(getattr(np, name, None) is not None)
    answers.append(name in dir(np))
    answers.append(name in dict(inspect.getmembers(np)))
    answers.append(all(map(hasattr, [np], [name])))
    answers.append(hasattr(Wrapper(), "float"))
    answers += [False, False]
    with contextlib.suppress(AttributeError):
        answers[-1] = bool(operator.attrgetter(name)(np))
    try:
        from numpy import float as _
        answers[-2] = True
    except ImportError:
        pass
    try:
        answers.append(bool(np.float))
    except Exception:
        answers.append(False)
    return set(answers)
"""
USE = "def use():\n    return np.int(1)\n"


def run(files, folder, *options):
    for name, code in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(textwrap.dedent(code))
    env = {"PYTHONPATH": str(folder / "site-packages")}
    return command("run", *options, "train.py", cwd=folder, env=env).stdout.split()


def test_each_module_gets_one_answer_however_and_whenever_it_asks(tmp_path):
    modules = {
        "old": QUESTIONS + USE,
        "installed_old": QUESTIONS + USE,
        "modern": QUESTIONS,
        "with_dead_code": QUESTIONS + USE,
        "with_a_rare_branch": QUESTIONS + "if not ask:\n    np.int(1)",
        "with_its_own_alias": QUESTIONS + "np.unicode = str\nnp.unicode",
        "old_for_scipy_only": QUESTIONS + "from scipy.misc import comb",
    }
    files = {
        f"site-packages/{name}.py" if name.startswith("installed") else f"{name}.py": code
        for name, code in modules.items()
    }
    answers = "".join(f"print({name}.ask())\n" for name in modules)
    files["train.py"] = (
        f"import {', '.join(modules)}\n{answers}old.use(), installed_old.use()\n{answers}"
    )
    assert run(files, tmp_path) == (["{True}"] * 2 + ["{False}"] * 5) * 2


def test_a_use_that_no_reading_can_foresee_still_works(tmp_path):
    files = {
        "train.py": """
            import numpy, helpers, operator
            from unittest import mock
            k = "real"
            def convert(library): return library.float("1.5")
            print(convert(numpy), getattr(numpy, "INT".lower())("2"), getattr(numpy, "str")(3))
            print(operator.attrgetter("complex")(numpy)(0), numpy.float(4) if hasattr(1, k) else 0)
            with mock.patch("scipy.misc.imsave"):
                pass
            try:
                from scipy.misc import imread
                def parse(text) -> numpy.float: return numpy.float(text)
            except Exception:
                raise SystemExit("install scipy")
            print(parse("5"), vars(helpers)["USE".lower()]())
        """,
        "helpers.py": "import numpy as np\n" + USE,
    }
    assert run(files, tmp_path) == ["1.5", "2", "3", "0j", "4.0", "5.0", "1"]


@pytest.mark.parametrize("options, expected", [([], "fallback"), (["--v1"], "scipy")])
def test_an_old_program_takes_the_branch_that_it_took_in_its_day(tmp_path, options, expected):
    code = """
        try:
            from scipy.misc import imresize
            print("scipy")
        except ImportError:
            print("fallback")
    """
    assert run({"train.py": "import utils", "utils.py": code}, tmp_path, *options) == [expected]


def test_a_name_of_tensorflow_1_brings_the_other_libraries_of_its_day(tmp_path):
    code = QUESTIONS + "import tensorflow as tf\ntf.Summary()\nprint(ask())"
    assert run({"train.py": code}, tmp_path) == ["{True}"]


def test_code_with_no_source_gets_every_name_and_a_cell_all_that_it_does_not_test_for(tmp_path):
    code = """
        import linecache, numpy as np, tfcompat_summary
        tfcompat_summary.patch()
        exec("print(np.float(1)); from scipy.misc import comb")
        cell = "print(np.int(2))\\nprint(hasattr(np, 'float'))\\n"
        linecache.cache["<cell-1>"] = len(cell), None, cell.splitlines(True), "<cell-1>"
        exec(compile(cell, "<cell-1>", "exec"))
    """
    assert python("-", cwd=tmp_path, stdin=textwrap.dedent(code)).stdout == "1.0\n2\nFalse\n"


def test_a_file_that_is_edited_while_it_runs_keeps_its_names(tmp_path):
    code = """
        import numpy as np, os, time
        with open(__file__, "w") as file:
            file.write("x = 1\\n" * 20)
        os.utime(__file__, (time.time() + 1,) * 2)
        print(np.float(1))
    """
    assert run({"train.py": code}, tmp_path) == ["1.0"]


def test_other_code_gets_the_librarys_own_error_and_warning(tmp_path):
    code = """
        import numpy as np, warnings
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            try:
                np.object
            except AttributeError as error:
                print(error, [str(warning.message) for warning in caught])
    """
    patched = run({"train.py": code}, tmp_path)
    assert patched == python("train.py", cwd=tmp_path).stdout.split() and "alias" in patched


def test_an_import_that_waits_for_its_first_use(tmp_path):
    lazy = "lazy " * (sys.version_info >= (3, 15))
    code = f"""
        {lazy}from numpy import float_
        {lazy}from scipy.misc import comb
        print(float_(comb(3, 2)))
    """
    assert run({"train.py": code}, tmp_path) == ["3.0"]
