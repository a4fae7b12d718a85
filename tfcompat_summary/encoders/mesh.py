"""Meshes and point clouds: one value each for the vertices, the faces and the colours."""

from typing import Any, List, Mapping, Optional

from ..values import Array, to_real_array
from ..wire import proto
from ..wire.fields import MeshPluginData
from . import tensor
from .value import Value, check_size, metadata, refusal

KIND = "mesh"

# Each part's number in TensorBoard's format, and its element type.
_PARTS = {"VERTEX": (1, "float32"), "FACE": (2, "int32"), "COLOR": (3, "uint8")}


def encode(
    tag: str, vertices: Any, colors: Any, faces: Any, config: Optional[Mapping[str, Any]]
) -> List[Value]:
    from ..tables.plain import plain_row, to_json

    points = _batch(tag, "vertices", vertices)
    parts = {"VERTEX": points}
    if faces is not None:
        corners = _batch(tag, "faces", faces)
        parts["FACE"] = corners = corners.repeat(len(points), 0) if len(corners) == 1 else corners
        in_range = not corners.size or 0 <= corners.min() <= corners.max() < points.shape[1]
        if len(corners) != len(points) or not in_range:
            raise refusal(tag, f"faces of shape {corners.shape} do not index into {points.shape}")
    if colors is not None:
        shades = _batch(tag, "colors", colors)
        if shades.shape != points.shape:
            raise refusal(tag, f"colors of shape {shades.shape}, vertices of {points.shape}")
        if shades.size and not 0 <= shades.min() <= shades.max() <= 255:
            raise refusal(tag, "colors run from 0 to 255")
        is_fraction = shades.dtype.kind == "f" and shades.size and shades.max() <= 1
        parts["COLOR"] = (shades * (255.0 if is_fraction else 1.0)).round()
    check_size(tag, sum(4 * part.size for part in parts.values()))

    present = sum(1 << _PARTS[name][0] for name in parts)
    values = []
    for name, array in parts.items():
        number, dtype = _PARTS[name]
        info = proto.string(MeshPluginData.NAME, tag)
        info += proto.integer(MeshPluginData.CONTENT_TYPE, number)
        info += proto.string(MeshPluginData.JSON_CONFIG, to_json(plain_row(config or {})))
        info += proto.nested(MeshPluginData.SHAPE, b"".join(map(proto.varint, array.shape)))
        info += proto.integer(MeshPluginData.COMPONENTS, present)
        content = tensor.of_array(array.astype(dtype)) + metadata("mesh", info)
        values.append(Value(f"{tag}_{name}", KIND, content))
    return values


def _batch(tag: str, role: str, value: Any) -> Array:
    array = to_real_array(tag, value)
    if array.ndim not in (2, 3) or array.shape[-1] != 3:
        raise refusal(tag, f"{role} have shape (B, N, 3) or (N, 3), not {array.shape}")
    return array if array.ndim == 3 else array[None]
