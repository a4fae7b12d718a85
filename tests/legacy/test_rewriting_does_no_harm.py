"""Where the rewriter acts, and where it has to keep out."""

import builtins
import marshal
import types
from importlib.machinery import SourceFileLoader

import pytest
from helpers import needs

from tfcompat_summary import as_before, patch
from tfcompat_summary.legacy.detect import changed_calls, changes
from tfcompat_summary.legacy.shims import rewritten_files

pytestmark = needs("no-tensorflow")
newest = needs("numpy", "newest-messages")
BARE = {"__builtins__": builtins}


def run(code, is_old=True, **names):
    rewritten = rewritten_files.code_of(code.encode(), "train.py", changes.in_force(is_old))
    exec(rewritten or code, names)
    return names


def fixed(code):
    return changed_calls.edited(code, changed_calls.find(code, is_old=True))


def reloaded(function):
    """As Keras saves and loads the function of a `Lambda` layer."""
    return types.FunctionType(marshal.loads(marshal.dumps(function.__code__)), dict(BARE))


def test_a_catch_all_around_a_loop_is_no_test_of_the_version():
    code = "steps = 0\ntry:\n for _ in xrange(3): steps += 1\nexcept Exception: pass"
    assert run(code, is_old=False)["steps"] == 3


@pytest.mark.parametrize("is_old", [False, True])
def test_only_a_new_programs_catch_all_expects_a_lost_method(is_old):
    code = "try: found = {1: 2}.has_key(1)\nexcept: found = False"
    assert run(code, is_old)["found"] is is_old
    assert run("try: text = unicode\nexcept: text = None", is_old)["text"] is None


@newest
def test_a_mended_call_leaves_no_error_in_flight():
    code = "import numpy as np, sys\ndef fit(rows): return sys.exc_info()[0], rows.shape\n"
    code += (
        "found = []\nfor rows in [[1], [1, 2]], [1]:\n seen = fit(np.array(rows))\n found += seen"
    )
    assert run(code)["found"] == [None, (2,), None, (1,)]


@newest
def test_a_lambda_layer_loads_without_the_patch():
    code = "def half(x): return float(x) / 2\nmade = Lambda(half), Lambda(lambda x: int(x))"
    functions = run(code, Lambda=reloaded)["made"]
    assert [function("3") for function in functions] == [1.5, 3]


def test_rewritten_bytecode_loads_under_the_patch():
    function = reloaded(run("def count(n): return len(xrange(n))")["count"])
    with patch():
        assert function(3) == 3


def test_a_loader_that_compiles_in_its_own_way_keeps_its_code(tmp_path):
    class Instrumenting(SourceFileLoader):
        def source_to_code(self, data, path, *name):
            return compile(data + b"\nis_instrumented = True", path, "exec")

    (tmp_path / "typed.py").write_text("def count(): return xrange(3)")
    with patch():
        code = Instrumenting("typed", str(tmp_path / "typed.py")).get_code("typed")
    assert "is_instrumented" in code.co_names


@newest
def test_a_wrapper_of_one_element_is_a_number():
    import numpy as np

    class Wrapper:
        shape = (1,)

        def numpy(self):
            return np.array([2.5])

        def __array__(self, dtype=None, copy=None):
            return self.numpy()

        def __float__(self):
            return float(self.numpy())

    assert run("number = float(loss)", loss=Wrapper())["number"] == 2.5
    assert as_before("%.1f") % Wrapper() == "2.5"


@pytest.mark.parametrize(
    "code",
    [
        's = f"""a\n  {unicode(1)} b\n {long(2)}"""',
        's = (f"a {unicode(1)}"\n     f"{unicode(1)} {long(2):{long(3)}}")',
        's = f"\\n{unicode(1)} {unicode(1)}\xe9 a\\\n {long(2)}"',
    ],
)
def test_an_edit_never_ruins_an_f_string(code):
    assert run(fixed(code))["s"] == run(code)["s"]


@newest
@pytest.mark.parametrize(
    "code, edited",
    [
        ('y = 0 if x else"%d"%x', 'y = 0 if x else as_before("%d")%x'),
        ("float(q.max(axis=1))", "as_before(float)(q.max(axis=1))"),
        ("float(q.max()), float(max(1, 2))", "float(q.max()), float(max(1, 2))"),
        ("q = model.predict(s); q[0][a] = r", "q = model.predict(s); as_before(q[0])[a] = r"),
        ("try: load()\nexcept IOError: xrange(1)", "try: load()\nexcept IOError: range(1)"),
        ("try: import a\nexcept ImportError: long", "try: import a\nexcept ImportError: long"),
    ],
)
def test_edits(code, edited):
    assert (fixed(code), fixed(edited)) == (edited, edited)
