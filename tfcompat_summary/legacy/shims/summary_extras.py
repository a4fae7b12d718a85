"""What `tf.summary`'s programs use beside our `summary`: scopes, and a write of any tensor."""

import contextlib
from typing import Any, Iterator, Optional, Tuple

from ...environment.quirks import not_converted
from ...summary.recording import record
from ...writer.defaults import current
from ...writer.tensorflow_calls import write_tensor


@contextlib.contextmanager
def name_scope(
    name: Optional[str], default_name: Optional[str] = None, values: Any = None
) -> Iterator[str]:
    """Puts `name/` before tags. A name that is empty or ends in a slash replaces outer scopes."""
    outer, name = current.scope, default_name if name is None else name
    current.scope = f"{outer}{name}/" if name and not name.endswith("/") else name or ""
    try:
        yield current.scope
    finally:
        current.scope = outer


@contextlib.contextmanager
def summary_scope(
    name: str, default_name: str = "summary", values: Any = None
) -> Iterator[Tuple[str, str]]:
    """Gives the tag and the scope. It is `write` that puts the name scope in front."""
    yield name or default_name, ""


@not_converted
def write(tag: str, tensor: Any, step: Any = None, metadata: Any = None, name: Any = None) -> Any:
    """Write any tensor, with a SummaryMetadata or its bytes."""
    if hasattr(metadata, "SerializeToString"):
        metadata = metadata.SerializeToString()
    return record(write_tensor, tag, tensor() if callable(tensor) else tensor, step, metadata)
