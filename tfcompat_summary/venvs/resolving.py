"""Turns a recipe into exact versions, with uv.

It starts with all wishes, as of the recipe's day. At each failure it gives up the least that uv's
error points to: one package's date, or the lightest of the wishes that conflict.
"""

import os
import re
from pathlib import Path
from typing import Dict, List, Optional, Sequence, Set

from ..environment.well_known import TENSORFLOW_NAMES, canonical
from ..system.cache import ReportLine
from . import fitting, installers, own_package, platforms, store
from .installers import InstallError
from .recipe import Recipe
from .wishes import Weight, Wish, name_in

# On other platforms, TensorFlow is an empty package that requires one of these.
_TENSORFLOW_BODIES = ("tensorflow-cpu-aws", "tensorflow-intel", "tensorflow-macos")
# The tools for installing, and what this package needs: the program does not depend on their age.
_OF_ANY_DAY = "filelock google-crc32c packaging pip psutil setuptools tomli wheel".split()
# TensorFlow's small helpers had no wheels at first, and each cell is proved with their latest.
_OF_ANY_DAY += "absl-py future opt-einsum termcolor wrapt".split()
_ANY_DAY = "2200-01-01"
# A build of these takes minutes and compilers, so a release with a wheel is better.
_SLOW_TO_BUILD = """
    google-crc32c grpcio h5py llvmlite lxml matplotlib numba numpy opencv-contrib-python
    opencv-python opencv-python-headless pandas pillow psutil pygame pywavelets scikit-image
    scikit-learn scipy sentencepiece spacy statsmodels tables tokenizers
""".split()

NO_SOLUTION = "No solution found"
_KEPT_OUT_BY_DATE = r"`([\w.-]+)` was filtered by `exclude-newer"
_FAILED_BUILD = r"Failed to (?:download and )?build `([^`]+)`"


class Resolver:
    def __init__(
        self,
        recipe: Recipe,
        folder: Path,
        report: ReportLine,
        platform: Optional[platforms.Platform] = None,
    ) -> None:
        """Its working files go into `folder`. The platform is by default this machine's."""
        self._recipe = recipe
        self._folder = folder
        self._report = report
        self._build = platforms.build_of(recipe.cell, platform or platforms.current(), recipe.gpu)
        self._wishes = fitting.wishes_of(recipe, report)
        built = [recipe.project.installable] if recipe.project else []
        self._project = [Wish(path.as_uri(), Weight.FIRM) for path in built]
        self._days = list(recipe.days)
        self._delays: Dict[str, int] = {}
        """For each package that the first day does not serve, the index of its day."""
        self._only_wheels = set(_SLOW_TO_BUILD)
        # TensorFlow 2.5 brings this without using it, and its files would mix with those of Keras.
        has_keras = any(wish.name == "keras" and not wish.is_limit for wish in self._wishes)
        self._left_out: Set[str] = {"keras-nightly"} if has_keras else set()
        self.own_wheel = own_package.write_wheel(folder)

    def resolve(self, options: Sequence[object]) -> List[str]:
        """Return the lines of a requirements file. `options` tell uv the Python.

        Raises:
            InstallError: A build has failed, or the firm wishes conflict.
        """
        while True:
            try:
                return self._compile(options, [*self._wishes, *self._project])
            except InstallError as error:
                if NO_SOLUTION not in error.output or not self._ease(error.output):
                    raise

    def resolve_tensorflow(self, options: Sequence[object]) -> List[str]:
        """As `resolve`, for only TensorFlow and this package."""
        limits = [wish._replace(is_limit=True) for wish in self._wishes if wish.name]
        options_of_files = [wish for wish in self._wishes if _is_option(wish.line)]
        return self._compile(options, [*limits, *options_of_files])

    def hashed_lines(self) -> List[str]:
        return [wish.line for wish in self._wishes if "--hash" in wish.line]

    def replace(self, name: str, wish: Wish) -> None:
        self._leave_out(name)
        self._wishes.append(wish)

    def do_without(self, output: str) -> bool:
        """Find a way round the package whose build has failed, and return whether there is one."""
        failed = failed_build(output)
        name = name_in(failed)
        own = [w for w in self._wishes if (w.name == name if name else w.line in output)]
        pins = [wish for wish in own if wish.weight < Weight.FIRM and not wish.is_bare]
        if pins:
            self._give_up(pins[0], "it does not build")
            return True
        is_needed = any(wish.weight >= Weight.IMPORTED for wish in own)
        if name and self._recipe.inferred and not is_needed and name not in self._left_out:
            self._report(f"{failed} is left out: it does not build")
            self._leave_out(name)
            return True
        return bool(name) and not any(wish.is_exact for wish in own) and self._delay(name)

    def _ease(self, output: str) -> bool:
        """Relax as little as may end this conflict. Return False if nothing can be relaxed."""
        if self._days and "is missing an upload date" in output:
            self._report("the index gives no upload times, so only the known bounds are kept")
            self._days = []
            return True
        conflict = output.partition(NO_SOLUTION)[2].partition("hint:")[0]
        names = set(map(canonical, re.findall(r"\w[\w.-]*\w", conflict)))
        movable = [w for w in self._wishes if w.name in names and _can_give_way(w)]
        lightest = min(movable, key=lambda wish: wish.weight, default=None)
        is_optional = lightest and lightest.weight == Weight.GUESS and lightest.is_bare
        too_new = map(canonical, re.findall(_KEPT_OUT_BY_DATE, output))
        if not is_optional and list(filter(self._delay, too_new)):
            return True
        if lightest and lightest.weight == Weight.STALE and not lightest.is_bare:
            # The others seldom fit either, and each would cost an attempt. Keras may well fit.
            stale = [w for w in self._wishes if w.weight == Weight.STALE and not w.is_bare]
            for wish in (w for w in stale if w.name in names or w.name != "keras"):
                self._give_up(wish, "it was pinned beside another TensorFlow")
            return True
        if lightest:
            self._give_up(lightest, f"it cannot be had with TensorFlow {self._build.release}")
            return True
        if "no usable wheels" in conflict and self._only_wheels & names:
            self._only_wheels -= names
            return True
        return False

    def _delay(self, name: str) -> bool:
        delay = self._delays.get(name, 0) + 1
        if delay <= len(self._days):
            self._delays[name] = delay
        return delay <= len(self._days)

    def _give_up(self, wish: Wish, reason: str) -> None:
        loosened = wish.loosened()
        self._wishes = [*(w for w in self._wishes if w != wish), *filter(None, [loosened])]
        self._delays.clear()  # They may have been tried only for the sake of this wish.
        if wish.weight not in (Weight.GUESS, Weight.BOUND):
            outcome = "gives way" if loosened or wish.is_limit else "is left out"
            self._report(f"{wish.line.partition(' --hash')[0].strip()} {outcome}: {reason}")

    def _leave_out(self, name: str) -> None:
        self._left_out.add(name)
        self._wishes = [wish for wish in self._wishes if wish.name != name]

    def _compile(self, options: Sequence[object], wishes: List[Wish]) -> List[str]:
        # Without its own pip, `pip install` in this environment would change another environment.
        wanted = [*self._build.requirements, own_package.NAME, "pip"]
        wanted += [wish.line for wish in wishes if not wish.is_limit]
        limits = [re.sub(r"^([\w.-]+)\s*\[.*?\]", r"\1", w.line) for w in wishes if w.is_limit]
        result = self._folder / "resolved.txt"
        result.write_bytes(b"")  # uv would keep to the versions that it finds there.
        words = [
            *("pip", "compile", write_list(self._folder / "wanted.txt", wanted), *options),
            *("--constraints", write_list(self._folder / "limits.txt", limits)),
            *("--overrides", write_list(self._folder / "overrides.txt", self._overrides())),
            *("--output-file", result, "--no-emit-package", own_package.NAME),
            *("--no-header", "--no-annotate"),
            *(f"--only-binary={name}" for name in sorted(self._only_wheels)),
            *self._date_options(),
        ]
        # Most failures here are overcome, so it is the caller who shows uv's words.
        installers.uv(words, lambda _: None, variables_for(self._recipe, self._folder))
        lines = [line for line in result.read_text("utf-8").splitlines() if line[:1] not in "#"]
        return [*filter(_is_option, (wish.line for wish in wishes)), *lines]

    def _date_options(self) -> List[str]:
        if not self._days:
            return []
        days = {name: [*self._days, _ANY_DAY][delay] for name, delay in self._delays.items()}
        undated = [*_OF_ANY_DAY, *TENSORFLOW_NAMES, *_TENSORFLOW_BODIES]
        undated += [wish.name for wish in self._wishes if wish.name and wish.is_exact]
        if not any(wish.name == "pyyaml" and not wish.is_limit for wish in self._wishes):
            undated.append("pyyaml")  # Keras brings it, and until 2021 it had to be compiled.
        days.update(dict.fromkeys(undated, _ANY_DAY))
        each = [f"--exclude-newer-package={name}={_end_of(day)}" for name, day in days.items()]
        return [f"--exclude-newer={_end_of(self._days[0])}", *each]

    def _overrides(self) -> List[str]:
        """Make any requirement for TensorFlow give the cell's, and any for us give this copy."""
        tensorflow = self._build.requirements[0]
        others = {*TENSORFLOW_NAMES, *map(name_in, self._recipe.tensorflow_lines())}
        others -= {name_in(tensorflow), *_TENSORFLOW_BODIES}
        # An override would drop the extras that a requirement asks for.
        lines = "\n".join(self._recipe.lines())
        extras = ",".join(re.findall(r"(?im)^tfcompat[-_.]summary *\[(.+?)\]", lines))
        return [
            f"{own_package.NAME}[{extras}] @ {self.own_wheel.as_uri()}",
            tensorflow,
            # No platform has this name, so uv leaves these packages out.
            *(f"{name}; sys_platform == 'none'" for name in sorted(others | self._left_out)),
        ]


def is_failed_build(output: str) -> bool:
    return bool(failed_build(output)) or "The build backend returned an error" in output


def failed_build(output: str) -> str:
    """Return the requirement that uv could not build. A folder has no name yet."""
    match = re.search(_FAILED_BUILD, output)
    return match.group(1) if match else ""


def write_list(path: Path, lines: Sequence[str]) -> str:
    """Write a requirements file, and return its URL, since uv would split a path at its spaces."""
    path.write_text("".join(f"{line}\n" for line in lines), "utf-8")
    return path.as_uri()


def variables_for(recipe: Recipe, folder: Path) -> Dict[str, str]:
    """Return the variables with which uv works for a cell."""
    downloads = str(store.cell_folder(recipe.cell) / "downloads")
    variables = store.Environment(recipe.cell, folder).activated(os.environ)
    return {"UV_CACHE_DIR": downloads, **variables}


def _can_give_way(wish: Wish) -> bool:
    if wish.weight == Weight.IMPORTED:
        return wish.is_limit or wish.loosened() is not None
    return wish.weight < Weight.FIRM


def _is_option(line: str) -> bool:
    return line.startswith("-") and not re.match(
        r"-[ecr]|--(editable|constraint|requirement)", line
    )


def _end_of(day: str) -> str:
    return f"{day}T23:59:59Z"  # uv would take a bare day in the local time zone.
