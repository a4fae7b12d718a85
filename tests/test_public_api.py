"""Pins the public names, signatures and command flags.

A line that disappears from public_api.txt breaks somebody's program. After an addition,
`python tests/test_public_api.py > tests/public_api.txt` writes the file anew.
"""

import argparse
import importlib
import inspect
import pathlib
import pkgutil

from helpers import needs

import tfcompat_summary
from tfcompat_summary import cli, integrations


def signature(function):
    def bare(parameter):
        return parameter.replace(annotation=parameter.empty)

    found = inspect.signature(function)
    return found.replace(
        parameters=map(bare, found.parameters.values()), return_annotation=found.empty
    )


def describe(name, value):
    if inspect.ismodule(value):
        for each in sorted(value.__all__):
            yield from describe(f"{name}.{each}", getattr(value, each))
    elif not inspect.isclass(value):
        yield f"{name}{signature(value)}" if callable(value) else name
    elif issubclass(value, BaseException):
        yield f"{name}: {value.__bases__[0].__name__}"
    elif issubclass(value, tuple):
        yield f"{name}: {', '.join(value._fields)}"
    else:
        yield name
        ours = [base for base in value.__mro__ if base.__module__.startswith("tfcompat_summary")]
        for each in sorted({key for base in ours for key in vars(base)}):
            if each == "__init__" or not each.startswith("_"):
                member = inspect.getattr_static(value, each)
                function = getattr(member, "__func__", member)
                yield f"{name}.{each}{signature(function) if inspect.isfunction(function) else ''}"


def commands():
    actions = cli.make_parser()._actions
    (parsers,) = [each.choices for each in actions if isinstance(each, argparse._SubParsersAction)]
    for name, parser in sorted(parsers.items()):
        for action in parser._actions[1:]:
            choices = f" {{{','.join(action.choices)}}}" if action.choices else ""
            flags = " ".join(action.option_strings) or action.metavar
            yield f"tfcompat-summary {name} {flags}{choices}"


def surface():
    yield from describe("tfcompat_summary", tfcompat_summary)
    for _, name, _ in sorted(
        pkgutil.iter_modules(integrations.__path__), key=lambda found: found[1]
    ):
        if not name.startswith("_"):
            module = importlib.import_module(f"{integrations.__name__}.{name}")
            yield from describe(module.__name__, module)
    yield from commands()


@needs("numpy", "no-tensorflow")
def test_the_public_surface_is_the_pinned_one():
    assert (
        list(surface())
        == pathlib.Path(__file__).with_name("public_api.txt").read_text().splitlines()
    )


if __name__ == "__main__":
    print("\n".join(surface()))
