"""The part of `run` that runs a notebook, or registers a Jupyter kernel."""

import argparse
import importlib.util
import os
import sys
from typing import TYPE_CHECKING, List, Optional

from . import real_tensorflow
from .output import complain, report

if TYPE_CHECKING:
    from ...notebooks.kernel import Kernel


def add_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("for notebooks")
    group.add_argument(
        "--output", metavar="FILE", help="the copy with the outputs; by default NAME.out.ipynb"
    )
    group.add_argument(
        "--register-kernel",
        metavar="NAME",
        help="run nothing, and add a Jupyter kernel with these options",
    )


def are_meant(args: argparse.Namespace) -> bool:
    return bool(_notebook_in(args) or args.output) or args.register_kernel is not None


def run(args: argparse.Namespace) -> int:
    path = _notebook_in(args)
    if path and args.program[1:]:
        raise ValueError(f"a notebook takes no arguments; options go before {path}")
    if path and not os.path.exists(path):
        raise ValueError(f"there is no notebook {path}")
    if args.output and (path is None or args.register_kernel is not None):
        raise ValueError("--output is only for running a notebook")
    _refuse_without("nbclient", *["ipykernel"] * (args.tf is None))
    if path is None or args.register_kernel is not None:
        return _register(args)
    return _execute(args, path)


def _notebook_in(args: argparse.Namespace) -> Optional[str]:
    first = args.program[0] if args.program and not args.m else ""
    return first if first.lower().endswith(".ipynb") else None


def _refuse_without(*packages: str) -> None:
    missing = [name for name in packages if importlib.util.find_spec(name) is None]
    if missing:
        from ...system.shell import pip_command

        raise ImportError(f"this needs our notebooks extra: {pip_command(' '.join(missing))}")


def _execute(args: argparse.Namespace, path: str) -> int:
    from ...notebooks import document
    from ...notebooks.execution import Execution

    notebook = document.read(path)
    copy = document.place_for_copy(path, args.output)
    kernel = _kernel_for(args)
    early_end = Execution(notebook, path, copy, lambda text: complain("note", text)).run(kernel)
    if early_end:
        severity = "error" if early_end.status else "note"
        complain(severity, f"{path}: {early_end.cause}; the outputs so far are in {copy}")
        return early_end.status
    report(f"the outputs are in {copy}")
    return 0


def _register(args: argparse.Namespace) -> int:
    from ...notebooks import kernel

    name = args.register_kernel
    kernel.check_name(name)
    if args.tf == "auto" and not args.program:
        raise ValueError("--tf auto needs the notebook or script to choose for")
    folder = kernel.register(_kernel_for(args), name, title=f"{name} (tfcompat-summary)")
    report(f"the kernel {name} is in {folder}; `jupyter kernelspec remove {name}` removes it")
    return 0


def _kernel_for(args: argparse.Namespace) -> "Kernel":
    from ...notebooks.kernel import Kernel
    from ...system import cache

    # The kernel starts in the notebook's folder, and a registered one without our variables.
    variables = {cache.VARIABLE: cache.place()} if os.environ.get(cache.VARIABLE) else {}
    if args.tf is None:
        run_here = [sys.executable, "-m", "tfcompat_summary", "run", *real_tensorflow.flags(args)]
        variables["PATH"] = os.pathsep.join([os.path.dirname(sys.executable), "${PATH}"])
        return Kernel(sys.executable, run_here, variables)
    args.packages = [*args.packages, "ipykernel", *_installed_by_notebook(args)]
    environment = real_tensorflow.provide(args, [sys.executable, *["-m"] * args.m, *args.program])
    if os.environ.get("PYTHONPATH"):  # --tf auto has put the project's own packages there.
        folders = filter(None, os.environ["PYTHONPATH"].split(os.pathsep))
        variables["PYTHONPATH"] = os.pathsep.join(map(os.path.abspath, folders))
    variables = environment.activated({**variables, "PATH": "${PATH}"})
    return Kernel(environment.python, real_tensorflow.run_inside(environment, args), variables)


def _installed_by_notebook(args: argparse.Namespace) -> List[str]:
    """What the notebook installs with pip, except TensorFlow and what --with already names."""
    from ...environment.detect import is_tensorflow
    from ...environment.well_known import canonical
    from ...legacy.detect.requirements import listed_by_notebook
    from ...venvs.wishes import name_in

    path = _notebook_in(args)
    if path is None or args.tf == "auto":  # That reads the notebook itself.
        return []
    given = {name_in(package) for package in args.packages}
    return [
        str(requirement)
        for requirement, _ in listed_by_notebook(path)
        if not (is_tensorflow(requirement.name) or canonical(requirement.name) in given)
    ]
