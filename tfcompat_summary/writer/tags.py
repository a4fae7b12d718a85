"""What a writer remembers about its tags: the last step of each, and its kind."""

from typing import Any, Dict, Iterable, Mapping

from ..encoders import scalar
from ..errors import WarnOnce
from ..values import check_tag
from . import earlier

_ANY_KIND = "any"


class TagRegistry:
    def __init__(self) -> None:
        self.steps: Dict[str, int] = {}
        # Most tags hold scalars. Those have no entry here, to save memory.
        self._kinds: Dict[str, str] = {}
        self.warn = WarnOnce()

    def resolve(self, tag: str, kind: str) -> str:
        """The tag under which to store a value of this kind.

        TensorBoard shows one kind for a tag, and hides or chokes on values of another.
        """
        if check_tag(tag) not in self.steps:
            if kind != scalar.KIND:
                self._kinds[tag] = kind
            self.steps[tag] = -1
        held = self._kinds.get(tag, scalar.KIND)
        if held in (kind, _ANY_KIND):
            return tag
        other = f"{tag}/{kind}"
        self.warn(f"tag {tag!r} already holds {held} values, so {kind} values go to {other!r}")
        return self.resolve(other, kind)

    def adopt(self, tags: Iterable[str]) -> None:
        """Note tags whose values were encoded elsewhere, and may be of any kind."""
        for tag in tags:
            if tag not in self.steps:
                self._kinds[tag] = _ANY_KIND
                self.steps[tag] = -1

    def resume_from(self, logdir: str) -> None:
        """Take over the steps and kinds that earlier writers have left in the run."""
        for tag, (step, kind) in earlier.last_steps(logdir).items():
            self.steps[tag] = step
            if kind != scalar.KIND:  # A bare tensor has lost the metadata that told its kind.
                self._kinds[tag] = _ANY_KIND if kind == "tensor" else kind

    def scalar_steps(self) -> Dict[str, int]:
        return {tag: step for tag, step in self.steps.items() if tag not in self._kinds}

    def state(self) -> Dict[str, Any]:
        """A snapshot in plain values, safe to take while other threads write."""
        return {"steps": self.steps.copy(), "kinds": self._kinds.copy()}

    @classmethod
    def from_state(cls, state: Mapping[str, Any]) -> "TagRegistry":
        registry = cls()
        registry.steps.update(state["steps"])
        registry._kinds.update(state["kinds"])
        return registry
