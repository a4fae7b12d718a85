import argparse
import pkgutil
import shlex

import pytest
from helpers import needs

from tfcompat_summary import commands
from tfcompat_summary.cli import make_parser

pytestmark = needs("each-python")

(COMMANDS,) = [
    action.choices
    for action in make_parser()._actions
    if isinstance(action, argparse._SubParsersAction)
]


@pytest.mark.parametrize("name", COMMANDS)
def test_the_help_ends_in_an_example_that_parses(name):
    example = COMMANDS[name].format_help().partition("\nexample:\n")[2]
    program, *arguments = shlex.split(example) or [None]
    assert program == "tfcompat-summary" and arguments[0] == name
    make_parser().parse_args(arguments)


@pytest.mark.parametrize("name", COMMANDS)
def test_every_option_and_argument_is_described(name):
    assert [action.dest for action in COMMANDS[name]._actions if not action.help] == []


def test_each_module_of_commands_is_a_command():
    modules = {module.name for module in pkgutil.iter_modules(commands.__path__)}
    assert modules == {*COMMANDS, "common"}
