"""List a library's names on the version that had them, and count those that resolve on another.

    OLD_PYTHON scripts/census.py list tensorflow --skip tensorflow.contrib \\
        tensorflow.compat.v1.contrib tensorflow.compat.v1.compat tensorflow.compat.v2.compat > a.txt
    OLD_PYTHON scripts/census.py list --own $(cat scripts/private_modules.txt) > b.txt
    tfcompat-summary fetch
    tfcompat-summary run --v1 scripts/census.py count a.txt

For contrib, skip `quantization` and the compiled packages in `catalogue/tf_contrib.py`. For the
others, use `list numpy` and `list scipy scipy.stats`, with each of scipy's packages.

A line of the list is `module:attribute.attribute`. The module is imported, and the rest is looked
up from there. Nothing is called, so only the patch's own placeholders are known to stop on use.
"""

import argparse
import collections
import functools
import importlib
import re
import sys
import types
from typing import Any, Dict, Iterator, List, Optional, Sequence

_FUTURE = ("absolute_import", "division", "print_function", "unicode_literals")
_STOPS = "It resolves, and stops on use"


def public_names(module: Any) -> List[str]:
    return [name for name in dir(module) if name[0] != "_" and name not in _FUTURE]


def walk(module: Any, path: str, skipped: Sequence[str], above: Sequence[Any]) -> Iterator[str]:
    """The public names in a module, and in the library's own modules below it."""
    library = path.partition(".")[0]
    for name in public_names(module):
        child = f"{path}.{name}"
        value = getattr(module, name, module)
        if child in skipped or any(value is outer for outer in (module, *above)):
            continue
        if not isinstance(value, types.ModuleType):
            yield child
        elif value.__name__.startswith(library):
            yield child
            if _belongs_at(value, child):
                yield from walk(value, child, skipped, [module, *above])


def _belongs_at(module: Any, path: str) -> bool:
    """False for a module that another has only imported. TensorFlow generates its public ones."""
    is_generated = re.search(r"\.(_api|api\._v\d|_tf)\.", module.__name__) is not None
    return is_generated or module.__name__.partition(".")[2] == path.partition(".")[2]


def own_names(module: Any) -> Iterator[str]:
    """The public classes and functions in a module, without other libraries' and its helpers."""
    library = module.__name__.partition(".")[0]
    for name in public_names(module):
        value = getattr(module, name, None)
        home = str(getattr(value, "__module__", ""))
        is_helper = ".python.util." in home and home != module.__name__
        if callable(value) and home.startswith(library) and not is_helper:
            yield name


def list_names(args: argparse.Namespace) -> None:
    for root in args.modules:
        module = importlib.import_module(root)
        if args.own:
            print(root)
            names = list(own_names(module))
        else:
            names = [path[len(root) + 1 :] for path in walk(module, root, args.skip, above=[])]
        for name in names:
            print(f"{root}:{name}")


def failure(line: str) -> Optional[str]:
    """Why a name cannot be used, or None."""
    module, _, attributes = line.partition(":")
    try:
        names = attributes.split(".") if attributes else []
        value = functools.reduce(getattr, names, importlib.import_module(module))
    except Exception as error:  # An old module can fail in any way as it loads.
        return f"{type(error).__name__}: {error}".splitlines()[0]
    return _STOPS if _is_placeholder(value) else None


def _is_placeholder(value: Any) -> bool:
    """Whether the patch has put it there to raise an error, or it derives from such a thing."""
    maker = value.__new__ if isinstance(value, type) else value
    return type(maker).__name__ == "Gone" or getattr(value, "__name__", "") == "multi_gpu_model"


def count_names(args: argparse.Namespace) -> None:
    with open(args.file, encoding="utf-8") as file:
        lines = file.read().split()
    groups: Dict[str, List[Optional[str]]] = collections.defaultdict(list)
    for line in lines:
        why = failure(line)
        if why:
            print(f"{line}\t{why}")
        parents = line.replace(":", ".").split(".")[:-1]
        groups[".".join(parents[: args.depth])].append(why)
    groups["all"] = [why for group in groups.values() for why in group]
    for name, group in groups.items():
        real, stopping = group.count(None), group.count(_STOPS)
        counts = f"{real + stopping} of {len(group)} resolve, and {stopping} of those stop on use"
        print(f"{name}: {counts}", file=sys.stderr)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    commands = parser.add_subparsers(dest="command")
    commands.required = True

    listing = commands.add_parser("list", help="print the public names, at all depths")
    listing.add_argument("modules", nargs="+", metavar="MODULE")
    listing.add_argument("--skip", nargs="*", default=[], metavar="PATH", help="leave these out")
    listing.add_argument("--own", action="store_true", help="no deeper than each module")
    listing.set_defaults(action=list_names)

    counting = commands.add_parser("count", help="print the names that fail, and then the counts")
    counting.add_argument("file")
    counting.add_argument("--depth", type=int, default=1, help="the names in a group's path")
    counting.set_defaults(action=count_names)

    args = parser.parse_args()
    args.action(args)


if __name__ == "__main__":
    main()
