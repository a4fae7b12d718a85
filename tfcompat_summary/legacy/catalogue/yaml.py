"""PyYAML 6 has no default loader."""

from ..engine.rows import CALL, FAILS, ONE_ARGUMENT, Change
from . import SHIMS

CHANGES = [
    Change(
        form=CALL,
        names=("yaml.load", "yaml.load_all"),
        what="needed no loader; here it gets one that runs no code",
        source=f"{SHIMS}.plain_yaml:with_a_loader",
        effect=FAILS,
        error="argument: 'Loader'",
        sign=ONE_ARGUMENT,
        since=("PyYAML", "6.0"),
    )
]
