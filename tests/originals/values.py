"""The values that a program has logged, in one form for every version's way of writing them."""

import judge
import numpy as np

_DTYPES = {1: "<f4", 2: "<f8", 3: "<i4", 9: "<i8", 10: "?"}
_HISTOGRAM_FIELDS = ("num", "min", "max", "sum", "sum_squares")


def logged(folder):
    """{"run/tag": [[step, value]]} for all the runs below a folder, as the judge reads them."""
    found = {}
    for run in sorted({path.parent for path in folder.rglob("*tfevents*")}):
        for point in judge.points(run):
            name = (run.relative_to(folder) / point.tag).as_posix()
            found.setdefault(name, []).append([point.step, _plain(point.value)])
    return found


def _plain(value):
    if "histo" in value:
        return {field: value["histo"].get(field, 0.0) for field in _HISTOGRAM_FIELDS}
    if "image" in value:
        return {field: value["image"][field] for field in ("height", "width")}
    if "tensor" in value:
        items = _items(value["tensor"])
        return items[0] if len(items) == 1 else items
    return value["simple_value"]


def _items(tensor):
    if "tensor_content" in tensor:
        return np.frombuffer(tensor["tensor_content"], _DTYPES[tensor["dtype"]]).tolist()
    return next((items for field, items in tensor.items() if field.endswith("_val")), [])


def differences(found, expected, rtol, atol, place=""):
    """Yield a line for each place where two nests of dicts, lists and values disagree."""
    if isinstance(found, dict) and isinstance(expected, dict):
        for key in sorted(found.keys() ^ expected.keys()):
            yield f"{place}[{key!r}] is {'extra' if key in found else 'missing'}"
        for key in sorted(found.keys() & expected.keys()):
            yield from differences(found[key], expected[key], rtol, atol, f"{place}[{key!r}]")
    elif isinstance(found, list) and isinstance(expected, list) and len(found) == len(expected):
        for index, pair in enumerate(zip(found, expected)):
            yield from differences(*pair, rtol, atol, f"{place}[{index}]")
    elif not _agree(found, expected, rtol, atol):
        yield f"{place} is {found!r:.200}, and the reference has {expected!r:.200}"


def _agree(found, expected, rtol, atol):
    """Whole numbers, such as steps, must be equal. NaN agrees with nothing."""
    if isinstance(expected, float) and isinstance(found, (int, float)):
        return bool(np.isclose(found, expected, rtol=rtol, atol=atol))
    return found == expected
