"""Old calls, each with its result on numpy 1.18 and Python 3.7. It runs there without the patch."""

import collections
import fractions
import inspect
import math
import random
import time
from collections import Iterable

import numpy as np
import scipy
import scipy.integrate
import scipy.linalg
import scipy.stats
from scipy.sparse.linalg.eigen.arpack import eigsh

one = np.array([2.5])
rows = [[1], [2, 3]]


def same(got, expected):
    assert got == expected and type(got) is type(expected), (got, expected)


def refused(call, kind):
    try:
        call()
    except kind:
        return
    raise AssertionError("it was taken")


def ragged_arrays():
    same(np.array(rows).tolist(), rows)
    same(np.asarray([[one, 1], [one, 2]]).shape, (2, 2))
    same(np.array(collections.deque(rows)).dtype, np.dtype(object))
    same(np.array([one, 1], np.float32).tolist(), [2.5, 1.0])
    same(np.array(rows, copy=False).shape, (2,))
    same(np.shape(rows), (2,))
    same(np.reshape([1, one], (2, 1)).astype(float).tolist(), [[1], [2.5]])
    same(np.delete(rows, 0).tolist(), [[2, 3]])
    assert np.random.choice(rows) in rows
    refused(lambda: np.array(rows, dtype=float), ValueError)


def copies():
    assert np.array(one, copy=False) is one
    same(np.array(3, copy=False).tolist(), 3)
    same(np.array(one, np.float32, copy=False).dtype, np.dtype("float32"))


def one_element():
    same(float(one), 2.5)
    same(int(one[None]), 2)
    same(math.floor(one), 2)
    same("%.2f %d %s" % (one, one, one), "2.50 2 [2.5]")
    same("%(a)d" % {"a": one}, "2")
    refused(lambda: float(np.ones(2)), TypeError)
    same(isinstance(1.0, float), True)


def stores():
    calls = []

    def counted(value):
        calls.append(value)
        return value

    array, items = np.zeros(4), [0]
    array[0] = one
    array[1] = counted(one)
    array[counted(2)] = one
    array[3] += one
    array[3] += counted(one)
    items[0] = one
    same(array.tolist(), [2.5, 2.5, 2.5, 5.0])
    assert len(calls) == 3 and items[0] is one
    same(sorted(locals()), ["array", "calls", "counted", "items"])
    array[:2] = [one * 2, 1]
    same(array[:2].tolist(), [5.0, 1.0])


def nothing_runs_twice():
    calls, results = [], []

    def failing(value):
        calls.append(value)
        raise ValueError("inhomogeneous shape")

    try:
        failing(np.array(one))
    except ValueError:
        same(len(calls), 1)
    results.append(float(one))
    results += [np.random.permutation(np.asarray(rows)).shape]
    same(results, [2.5, (2,)])
    random.seed(0)
    drawn = random.randint(0, rows[1][0] * 999) + float(one)
    same(drawn, random.Random(0).randint(0, 1998) + 2.5)
    count, array = 0, np.zeros(1)
    count, array[0] = count + 1, float(one)
    same(count, 1)


def keywords_and_types():
    same(np.reshape([1, 2], newshape=(2, 1)).shape, (2, 1))
    same(float(np.percentile([1, 2], 50, interpolation="lower")), 1.0)
    same(np.zeros(1, np.integer).dtype, np.dtype(int))
    same(one.astype(np.floating).dtype, np.dtype(float))
    same(np.stack(row for row in [one]).shape, (1, 1))
    same(np.sum(x for x in [1, 2]), 3)
    same(np.fromstring(one.tostring()).tolist(), [2.5])
    same(float(np.arange(3).ptp()), 2.0)
    grid = np.zeros((2, 2))
    grid.itemset((0, 1), 3)
    grid.itemset(2, 4)
    same(grid.tolist(), [[0, 3], [4, 0]])
    assert np.bool is bool and np.long is int


def names_of_the_census():
    same(np.in1d([[1, 2]], [1]).tolist(), [True, False])
    same(np.cast["float32"]([1]).dtype, np.dtype("float32"))
    same([np.alen(rows), np.alen(3), np.nbytes[np.int16]], [2, 1, 2])
    same(np.find_common_type([np.float32], [np.int64, np.float64]), np.dtype("float32"))
    same(np.find_common_type([np.float32], [complex]), np.dtype(complex))
    same([np.issctype(np.int32), np.issctype(list), np.issctype(1.1)], [True, False, False])
    same([np.obj2sctype(one), np.maximum_sctype(np.int8)], [np.float64, np.int64])
    assert np.float32 in np.sctypes["float"] and np.issubsctype(one, np.floating)
    same(np.msort([[2, 1], [1, 2]]).tolist(), [[1, 1], [2, 2]])
    same([complex(scipy.sqrt(-4)), scipy.zeros(2).tolist()], [2j, [0, 0]])
    same(round(float(scipy.stats.binom_test(3, 10, 0.4)), 6), 0.749177)
    same(float(scipy.integrate.simps(np.arange(10) ** 3)), 1642.5)
    same(scipy.stats.itemfreq([5, 5, 7]).tolist(), [[5, 2], [7, 1]])
    same(scipy.linalg.pinv2(np.diag([2.0, 1e-18])).tolist(), [[0.5, 0], [0, 0]])
    same(round(float(eigsh(np.diag([1.0, 2, 3]), 1)[0][0]), 6), 3.0)


def pythons_own():
    import imp
    from distutils.util import strtobool
    from distutils.version import LooseVersion, StrictVersion

    assert isinstance(rows, Iterable) and isinstance({}, collections.Mapping)
    same([fractions.gcd(4, -6), fractions.gcd(1.5, 1.0)], [-2, 0.5])
    same(inspect.getargspec(lambda a, b=1, **c: 0)[:], (["a", "b"], None, "c", (1,)))
    assert 0 < time.clock() <= time.process_time()
    assert LooseVersion("1.9") < LooseVersion("1.15.0") and LooseVersion("2.0") >= "1.4"
    assert StrictVersion("1.2b1") < StrictVersion("1.2") == StrictVersion("1.2.0")
    assert strtobool("Yes") == 1
    with open("settings.cfg", "w") as file:
        file.write("import numpy\nrate = float(numpy.ones(1))")
    same(imp.load_source("settings", "settings.cfg").rate, 1.0)
    same(imp.load_module("colorsys", *imp.find_module("colorsys")).ONE_THIRD, 1 / 3)
    same(random.sample({7: 0}.keys(), 1), [7])
    same(random.randint(0.0, one[0] * 0), 0)


for check in (
    *(ragged_arrays, copies, one_element, stores, keywords_and_types),
    *(nothing_runs_twice, names_of_the_census, pythons_own),
):
    check()
print("as in its day")
