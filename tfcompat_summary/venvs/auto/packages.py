"""What to install for a program: what its project declares, and what it is known to import."""

import re
from pathlib import Path
from typing import Dict, Iterable, Iterator, List, Optional, Sequence, Set

from ...environment import well_known
from ...environment.detect import is_tensorflow
from ...environment.well_known import canonical
from ...legacy.detect import requirements, whole_notebook
from ...legacy.detect.imports import Import
from ...legacy.detect.requirements import Listed
from .. import companions, requirement_files
from ..recipe import is_local
from ..wishes import Weight, Wish

# A longer list is all that its author had installed, and gives only the versions.
_MAX_CHOSEN_PACKAGES = 40
# These are huge, need a library of the system, or talk to a service. They must be asked for.
_COSTLY = """
    apache-beam dm-control jax mlflow mpi4py mujoco mujoco-py pybullet ray tensor2tensor theano
    torch torchvision visdom wandb
""".split()
# Several packages bring these modules. The one that the project declares is taken.
_STAND_INS = {
    "keras-rl": "keras-rl2",
    "opencv-python": r"opencv-(contrib-)?python(-headless)?",
    "pillow": "pillow-simd",
    "progressbar2": "progressbar3?",
    "tensorflow-addons": "tfa-nightly",
    "tensorflow-probability": "tfp-nightly",
}
# A pattern in the source, and a package that libraries then load by themselves.
_LOADED_BY_LIBRARIES = {
    r"keras|tflearn": ("h5py", "Pillow", "scipy"),
    r"scipy\b.*\b(misc|ndimage)|matplotlib": ("Pillow",),
    r"sklearn|skimage": ("scipy",),  # Their early releases do not declare it.
    r"plot_model|model_to_dot": ("pydot",),
    r"read_excel|to_excel": ("openpyxl", "xlrd"),
    r"read_hdf|to_hdf|HDFStore": ("tables",),
    r"(LunarLander|BipedalWalker|CarRacing)\w*-v\d": ("box2d-py",),
    r"(NoFrameskip|Deterministic|Pong|Breakout|SpaceInvaders)(-ram)?-v[034]": ("atari-py",),
}
# A pattern in the source, and the releases that have it, whatever the date of the last commit.
_LIMITS_BY_SPELLING = {
    r"scipy\b.*\bmisc|ndimage\.imread": "scipy<1.3",
    r"sklearn\b.*\b(cross_validation|grid_search)\b": "scikit-learn<0.20",
    r"sklearn\.externals": "scikit-learn<0.23",
    r"\.as_matrix\(|\.ix\[": "pandas<1",
    r"compare_(ssim|psnr|mse)": "scikit-image<0.18",
    r"(nodes|edges)_iter\(": "networkx<2",
    r"\.node\[": "networkx<2.4",
    r"\bMerge\(|[ =]merge\(\[": "keras<2.2",
    r"\w, *\w+, *\w+ *= *cv2\.findContours": "opencv-python<4",
    r"yaml\.load\([^,()]*(\([^()]*\))?\)": "PyYAML<6",
    r"gym\.spaces(\.| import .*)prng": "gym<0.11",
    r"(Pendulum|FrozenLake)-v0": "gym<0.20",
    r"(Pendulum|FrozenLake)-v1": "gym>=0.20",
    r"(?m)^[ \t]*\w+, *\w+, *\w+, *\w+ *= *[\w.]*env\.step\(": "gym<0.26",
}


class Declared:
    """What a project's files say. For each package, the file that is nearest the script counts."""

    def __init__(self, entry: str, folders: Sequence[Path]) -> None:
        self.files: Set[Path] = set()
        self.by_name: Dict[str, List[Listed]] = {}
        self.required: Set[str] = set()
        """The packages that are installed even if the program does not import them."""
        self.other_lines: List[Wish] = []
        """URLs, and the options that name an index."""
        if whole_notebook.is_notebook(entry):
            self._add(requirements.listed_by_notebook(entry), is_required=True)
        for folder in folders:
            self._add(requirements.required_in(folder), is_required=True)
            self._add(requirements.listed_in(folder), is_required=False)
            lists = [file for pattern in requirements.MAIN_LISTS for file in folder.glob(pattern)]
            self.other_lines += [wish for file in lists for wish in _urls_and_options(file)]

    def _add(self, found: List[Listed], is_required: bool) -> None:
        self.files.update(each.file for each in found)
        is_chosen = is_required and len(found) <= _MAX_CHOSEN_PACKAGES
        for each in found:
            name = _package_meant_by(each.requirement.name)
            known = self.by_name.get(name, [])
            if known and known[0].file == each.file:
                known.append(each)
            elif not any(other.requirement.specifier for other in known):
                self.by_name[name] = [each]
            self.required.update([name] * is_chosen)

    def of_tensorflow(self) -> List[Listed]:
        return [each[-1] for name, each in self.by_name.items() if is_tensorflow(name)]


def provider_of(module: Import, names: Iterable[str], text: str) -> Optional[str]:
    """Return the package to install for an import, given the `names` that the project declares."""
    usual = canonical(module.package or module.name)
    # A package is often called after its module, as python-louvain and PyYAML are.
    alike = rf"(python-|py-?)?{re.escape(canonical(module.name))}(-?py|-python)?"
    patterns = [re.escape(usual), _STAND_INS.get(usual, alike)]
    declared = (name for pattern in patterns for name in names if re.fullmatch(pattern, name))
    if usual == "keras-rl" and re.search(r"tensorflow(\.| import )keras", text):
        usual = "keras-rl2"
    return next(declared, usual if module.package else None)


def is_worth_installing(module: Import, package: str) -> bool:
    """An optional import gets its package too, since the program's first choice was to have it."""
    if module.is_needed:
        return True
    is_for_tensorflow = companions.is_library_for_tensorflow(package)
    return package not in _COSTLY and not (module.is_guarded and is_for_tensorflow)


def wishes_for(imported: Dict[str, Import], declared: Declared, text: str) -> List[Wish]:
    """Return the wishes of a program whose source is `text`, given its imports by package."""
    loaded = {
        canonical(package)
        for pattern, packages in _LOADED_BY_LIBRARIES.items()
        for package in packages
        if re.search(pattern, text)
    }
    wishes = list(declared.other_lines)
    from_urls = {wish.name for wish in wishes}
    # A list for GPUs often stands beside the main one, and then says nothing about this run.
    other_builds = {canonical(each.requirement.name) for each in declared.of_tensorflow()[1:]}
    for name in sorted({*imported, *declared.by_name, *loaded} - from_urls - other_builds):
        module = imported.get(name)
        is_sure = name in declared.required or (module and not module.is_guarded)
        if module and module.is_needed:
            weight = Weight.IMPORTED
        else:
            weight = Weight.LISTED if is_sure or name in declared.by_name else Weight.GUESS
        is_limit = not (module or name in declared.required or name in loaded)
        lines = {_line_of(each, name) for each in declared.by_name.get(name, [])} or {name}
        wishes += [Wish(line, weight, is_limit) for line in sorted(lines)]
    limits = [line for pattern, line in _LIMITS_BY_SPELLING.items() if re.search(pattern, text)]
    wishes += [Wish(line, Weight.GUESS, is_limit=True) for line in limits]
    return [wish for wish in wishes if not (wish.is_limit and wish.is_bare)]


def _package_meant_by(name: str) -> str:
    """People list `sklearn`, `cv2` or `PIL`, which are not the packages of those modules."""
    is_module = not well_known.is_well_known(name) and name not in ("progressbar", "tree")
    package = well_known.package_of(name) if is_module else None
    return canonical(package or name)


def _line_of(listed: Listed, name: str) -> str:
    requirement = listed.requirement
    if canonical(requirement.name) != name or (requirement.url or "").startswith("file:"):
        return name
    return str(requirement)


def _urls_and_options(file: Path) -> Iterator[Wish]:
    try:
        lines = [wish.line for wish in requirement_files.read(file)]
    except OSError:  # It includes a file that is not there.
        return
    for line in lines:
        if re.match(r"-|\w+\+|([\w.-]+ @ )?(git\+|https?:)", line) and not is_local(line):
            yield Wish(line, Weight.LISTED)
