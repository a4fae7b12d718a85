"""Imports point one way, as docs/architecture.md says."""

import ast
import pathlib

import tfcompat_summary

PACKAGE = pathlib.Path(tfcompat_summary.__file__).parent

# A part may import only from the rows above its own.
LAYERS = [
    "_version errors",
    "environment values wire",
    "legacy.engine system",
    "tables",
    "backends encoders reader",
    "analysis eventlog graphs",
    "writer",
    "logger summary",
    "integrations legacy",
    "testing venvs",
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
    found = [name for path in PACKAGE.rglob("*.py") for name in imports(path)]
    assert "numpy" in found and not [name for name in found if name.startswith("google.protobuf")]
