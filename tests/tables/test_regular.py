"""The fast paths for tables give what the plain path gives."""

import random

import pytest
from helpers import needs, our_warnings

from tfcompat_summary.tables.read import numbers, regular
from tfcompat_summary.tables.read.table import TableOptions

pytestmark = needs("numpy", "no-tensorflow")

FILES = ["progress.csv", "progress.txt", "metrics.csv", "results.csv", "t.csv", "0.monitor.csv"]
NAMES = ["Epoch", "step", "loss", "a b", "x/total_timesteps", "r", "l", "Value", "wall_time", "run"]
ODD_NAMES = ["", " a", "nan", "True", "1", "a;b", "#a", "'=a", "loss", "é", "a,b", "tag", "q[0]"]
ODD_CELLS = [
    *("", "", "", "nan", "-inf", "NaN", "None", "-", "n/a", "True", "007", "+1", "1.", " 2", "5-"),
    *("1_0", "1 000", "1.234.567", "1.234", '"1,5"', "1,5", "5%", "Total", "#1", "1;2", "é", "\r"),
    *("9" * 18, "9" * 25, "1e400", "2.5", "\0\0", "[1]", "\n", "loss"),
]


def random_table(noise):
    names = noise.sample(NAMES, noise.randint(1, 5))
    makers = [
        lambda row: str(10 * row),
        lambda row: str(row + 1),
        lambda row: repr(noise.gauss(0, 10.0 ** noise.randint(-9, 20))),
        lambda row: f"{noise.uniform(1, 9):.3f}",
        lambda row: noise.choice(["", "0.5"]),
    ]
    columns = [noise.choice(makers) for _ in names]
    rows = [[make(row) for make in columns] for row in range(noise.randint(0, 5))]
    for row in noise.choices(rows, k=noise.randrange(3)) if rows else ():
        is_whole_row = noise.random() < 0.2
        for index in range(len(row)) if is_whole_row else [noise.randrange(len(row))]:
            row[index] = noise.choice(ODD_CELLS)
    if noise.random() < 0.1:
        names[noise.randrange(len(names))] = noise.choice(ODD_NAMES)
    delimiter, end = noise.choice(",,\t\t;"), noise.choice(["\n", "\n", "\r\n"])
    text = "".join(delimiter.join(row) + end for row in [names, *rows])
    return names, text[: -noise.randint(1, 5)] if noise.random() < 0.05 else text


def outcome(path, tags, options):
    """The scalars and the hint, or the error; and the warnings that are not about other columns."""
    from tfcompat_summary.reader.table_scalars import read_columns

    with our_warnings() as said:
        try:
            by_run, hparams, hint = read_columns([str(path)], tags.__contains__, options)
        except ValueError as error:
            return str(error)
    points = {
        (run, tag): [(part.dtype, repr(part.tolist())) for part in curve]
        for run in by_run
        for tag, curve in by_run[run].items()
    }
    warnings = [x for x in said if "kept as text" not in x or any(f"in {t!r}" in x for t in tags)]
    return list(by_run), points, hparams, hint, warnings


def test_random_tables(tmp_path, monkeypatch):
    from tfcompat_summary.reader import table_scalars

    def counting(*arguments):
        quick.append(of_regular(*arguments))
        return quick[-1]

    quick, of_regular = [], table_scalars._of_regular
    monkeypatch.setattr(table_scalars, "_of_regular", counting)
    for seed in range(400):
        noise = random.Random(seed)
        names, text = random_table(noise)
        path = tmp_path / noise.choice(FILES)
        path.write_bytes(text.encode())
        tags = noise.choices(names, k=2)
        options = TableOptions(noise.choice([None, None, None, noise.choice(names)]))
        with monkeypatch.context() as plain:
            plain.setattr(regular, "parse", lambda text, path: None)
            plain.setattr(numbers, "are_plain", lambda cells: False)
            plain.setattr(numbers, "may_need_comma", lambda cells: True)
            expected = outcome(path, tags, options)
        assert outcome(path, tags, options) == expected, (seed, path.name, text, tags, options)
    assert len(list(filter(None, quick))) > 40


@pytest.mark.parametrize(
    "name, text",
    [
        ("progress.txt", "Epoch\tAverageEpRet\n0\t1.5\n1\tnan\n"),
        ("progress.csv", "AverageEpRet,env,q[0]\n1.5,CartPole-v1,\n1e-05,CartPole-v1,2\n"),
        ("metrics.csv", "AverageEpRet,epoch,step\r\n,0,9\r\n1.5,0,9\r\n"),
    ],
)
def test_what_programs_write_takes_the_fast_path(tmp_path, monkeypatch, name, text):
    monkeypatch.delattr("tfcompat_summary.reader.table_scalars._of_rows")
    (tmp_path / name).write_bytes(text.encode())
    _, points, *_ = outcome(tmp_path / name, ["AverageEpRet"], TableOptions())
    assert points[".", "AverageEpRet"][1][1].startswith("[1.5")
