"""Imports point one way, as docs/architecture.md says."""

import ast
import pathlib

from helpers import needs

import tfcompat_summary

pytestmark = needs("once")

PACKAGE = pathlib.Path(tfcompat_summary.__file__).parent

# A part may import only from the rows above its own.
LAYERS = [
    "_version pickles",
    "errors",
    "environment values wire",
    "legacy.engine system",
    "tables",
    "backends encoders reader",
    "analysis eventlog graphs",
    "writer",
    "logger summary",
    "legacy.catalogue",
    "legacy.originals",
    "legacy.detect",
    "legacy.shims",
    "integrations legacy",
    "notebooks testing venvs",
    "commands",
    "cli",
    "__init__ __main__",
]
LAYER_OF = {part: number for number, row in enumerate(LAYERS) for part in row.split()}


def imports(path):
    """The absolute name of all that a file imports, at any depth."""
    package = ["tfcompat_summary", *path.relative_to(PACKAGE).parts[:-1]]
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = package[: len(package) + 1 - node.level] if node.level else []
            yield from (".".join(filter(None, [*base, node.module, a.name])) for a in node.names)


def part_of(names):
    """The entry of LAYERS to which a module belongs, given its names below the package."""
    room = ".".join(names[:2])
    return room if room in LAYER_OF else names[0]


def test_imports_point_one_way():
    files, wrong = list(PACKAGE.rglob("*.py")), []
    for path in files:
        if path.name == "sitecustomize.py":  # Python runs it; nothing of ours imports it.
            continue
        own = part_of(path.relative_to(PACKAGE).with_suffix("").parts)
        for name in imports(path):
            top, *rest = name.split(".")
            part = part_of(rest) if top == "tfcompat_summary" else own
            if part != own and LAYER_OF[part] >= LAYER_OF[own]:
                wrong.append(f"{path.relative_to(PACKAGE)} imports {name}")
    assert len(files) > 50 and wrong == []


def test_nothing_imports_protobuf():
    # That file builds contrib's own messages, with the protobuf that TensorFlow has brought.
    paths = set(PACKAGE.rglob("*.py")) - {PACKAGE / "legacy/originals/contrib/loaders.py"}
    found = [name for path in paths for name in imports(path)]
    assert "numpy" in found and not [name for name in found if name.startswith("google.protobuf")]


def import_graph():
    """Each module of the package, with the modules of the package that it imports."""
    files = {}
    for path in PACKAGE.rglob("*.py"):
        names = path.relative_to(PACKAGE.parent).with_suffix("").parts
        files[".".join(name for name in names if name != "__init__")] = path

    def module_of(name):
        return name if name in files or not name else module_of(name.rpartition(".")[0])

    return {module: set(map(module_of, imports(path))) - {""} for module, path in files.items()}


def modules_in_circles(graph):
    """The modules that import themselves, directly or through others."""

    def reachable_from(module):
        reached, pending = set(), [module]
        while pending:
            new = graph[pending.pop()] - reached
            reached |= new
            pending += new
        return reached

    return sorted(module for module in graph if module in reachable_from(module))


def test_imports_make_no_circle():
    graph = import_graph()
    assert modules_in_circles(graph) == []

    # tally.py imports this module inside a function, so one import back would close a circle.
    tally, tallying = "tfcompat_summary.reader.tally", "tfcompat_summary.reader.fast.tallying"
    graph[tallying].add(tally)
    assert {tally, tallying} <= set(modules_in_circles(graph))
