"""Keeps a program's plan until a file that it rests on changes."""

import contextlib
import hashlib
import json
import os
import re

from ...system import cache
from .. import own_package
from ..wishes import Weight, Wish
from .plans import Plan, Request

# In a project's folder, a new file of these kinds may change the plan. Logs and checkpoints do not.
_TELLING_NAME = r"(?i).*\.(py|cfg|toml)|.*requirement.*|pipfile|(env|conda).*\.ya?ml"


def plan_for(request: Request) -> Plan:
    key = (own_package.fingerprint(), os.getcwd(), os.environ.get("PYTHONPATH"), request)
    path = cache.folder() / "plans" / hashlib.sha256(ascii(key).encode()).hexdigest()[:16]
    with contextlib.suppress(OSError, ValueError):
        fields, stamps = json.loads(path.read_bytes())
        kept = Plan(*fields)
        if stamps == list(map(_stamp, kept.sources)):
            wishes = [
                Wish(line, Weight(weight), is_limit) for line, weight, is_limit in kept.wishes
            ]
            return kept._replace(wishes=wishes)
    from .planning import make_plan  # It takes longer to import than all of a second start.

    plan = make_plan(request)
    with contextlib.suppress(OSError):  # The cache may be for reading only.
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps([plan, list(map(_stamp, plan.sources))]))
    return plan


def _stamp(path: str) -> str:
    try:
        if os.path.isdir(path):
            return "/".join(sorted(n for n in os.listdir(path) if re.fullmatch(_TELLING_NAME, n)))
        status = os.stat(path)
    except OSError:
        return ""
    return f"{status.st_mtime_ns} {status.st_size}"
