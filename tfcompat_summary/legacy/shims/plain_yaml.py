"""A loader for the YAML of old programs, which never imports or calls what a file names."""

from functools import partial
from typing import Any

from ...environment.optional import require

yaml = require("yaml")


class _Loader(yaml.SafeLoader):  # type: ignore[misc, name-defined]
    """Also reads the tags with which `yaml.dump` marks Python's own plain types."""


_TAG = "tag:yaml.org,2002:python/"
for _kind in ("bool", "complex", "dict", "float", "int", "list", "long", "str", "tuple", "unicode"):
    _Loader.add_constructor(_TAG + _kind, yaml.FullLoader.yaml_constructors[_TAG + _kind])


def with_a_loader(call: "partial[Any]") -> "partial[Any]":
    return partial(call, Loader=_Loader)
