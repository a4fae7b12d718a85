"""Pins the public names, signatures and command flags.

A line that disappears from public_api.txt breaks somebody's program. After an addition,
`python tests/test_public_api.py > tests/public_api.txt` writes the file anew.
"""

import argparse
import importlib
import inspect
import pathlib
import pkgutil
import re
import typing

from helpers import needs

import tfcompat_summary
from tfcompat_summary import SummaryWriter, cli, integrations, testing


def signature(function):
    def bare(parameter):
        return parameter.replace(annotation=parameter.empty)

    full = inspect.signature(function)
    return full.replace(
        parameters=map(bare, full.parameters.values()), return_annotation=full.empty
    )


def describe(name, value):
    if inspect.ismodule(value):
        for key in sorted(value.__all__):
            yield from describe(f"{name}.{key}", getattr(value, key))
    elif not inspect.isclass(value):
        yield f"{name}{signature(value)}" if callable(value) else name
    elif issubclass(value, BaseException):
        yield f"{name}: {value.__bases__[0].__name__}"
    elif issubclass(value, tuple):
        yield f"{name}: {', '.join(value._fields)}"
    else:
        yield name
        ours = [base for base in value.__mro__ if base.__module__.startswith("tfcompat_summary")]
        for key in sorted(set().union(*map(vars, ours))):
            if key == "__init__" or not key.startswith("_"):
                member = inspect.getattr_static(value, key)
                function = getattr(member, "__func__", member)
                yield f"{name}.{key}{signature(function) if inspect.isfunction(function) else ''}"


def commands():
    actions = cli.make_parser()._actions
    (parsers,) = [a.choices for a in actions if isinstance(a, argparse._SubParsersAction)]
    for name, parser in sorted(parsers.items()):
        for action in parser._actions[1:]:
            choices = f" {{{','.join(action.choices)}}}" if action.choices else ""
            flags = " ".join(action.option_strings) or action.metavar
            yield f"tfcompat-summary {name} {flags}{choices}"


def public_modules():
    yield tfcompat_summary
    yield testing
    for name in sorted(entry[1] for entry in pkgutil.iter_modules(integrations.__path__)):
        if not name.startswith("_"):
            yield importlib.import_module(f"{integrations.__name__}.{name}")


def surface():
    for module in public_modules():
        yield from describe(module.__name__, module)
    yield from commands()


def callables(owner):
    """The public functions, classes, methods and properties that we define, by name."""
    is_module = inspect.ismodule(owner)
    for name in owner.__all__ if is_module else [n for n in dir(owner) if n[0] != "_"]:
        value = getattr(owner, name)
        value = value.fget if isinstance(value, property) else value
        if inspect.ismodule(value):
            yield from callables(value)
        elif callable(value) and str(getattr(value, "__module__", "")).startswith("tfcompat_"):
            yield f"{owner.__name__}.{name}", value
            if inspect.isclass(value):
                yield from callables(value)


def all_callables():
    return dict(pair for module in public_modules() for pair in callables(module))


def writing_calls():
    return {n: f for n, f in vars(SummaryWriter).items() if n.startswith("add_") or n == "log"}


@needs("numpy", "no-tensorflow")
def test_the_public_surface_is_the_pinned_one():
    assert (
        list(surface())
        == pathlib.Path(__file__).with_name("public_api.txt").read_text().splitlines()
    )


@needs("numpy", "no-tensorflow")
def test_every_public_callable_has_a_docstring():
    public = all_callables()
    assert {"Logger.logkv", "SummaryWriter.backend", "TensorboardLogger.store"} <= set(public)
    # A named tuple without a docstring gets its signature as one.
    bare = [name for name, value in public.items() if not re.match(r"\S+ ", value.__doc__ or "")]
    made_up = [n for n, v in public.items() if (v.__doc__ or "").startswith(f"{v.__name__}(")]
    assert bare + made_up == []


@needs("numpy", "no-tensorflow")
def test_the_writers_annotations_can_be_read_at_run_time():
    for function in (SummaryWriter.__init__, *writing_calls().values()):
        parameters = set(inspect.signature(function).parameters) - {"self"}
        assert set(typing.get_type_hints(function)) == {*parameters, "return"}


@needs("each-python")
def test_each_writing_call_describes_real_arguments_and_its_errors():
    for name, function in writing_calls().items():
        sections = re.search(r"(?s)\nArgs:(\n.*)\nRaises:\n +\w*Error", inspect.getdoc(function))
        assert sections, name
        described = ", ".join(re.findall(r"\n    (\w[\w, ]*):", sections.group(1))).split(", ")
        assert set(described) <= set(inspect.signature(function).parameters), name


@needs("each-python")
def test_the_manual_shows_each_call_with_its_real_parameters():
    page = (pathlib.Path(__file__).parents[1] / "docs" / "api.md").read_text("utf-8")
    shown = dict(re.findall(r"`(add_\w+|log)\(([^`]*)\)`", page))
    real = {
        name: ", ".join(list(inspect.signature(function).parameters)[1:])
        for name, function in writing_calls().items()
    }
    assert shown == real


if __name__ == "__main__":
    print("\n".join(surface()))
