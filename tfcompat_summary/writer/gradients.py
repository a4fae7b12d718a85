"""Gradients, from TensorFlow's pairs or a torch module, as histograms with mean and variance."""

from typing import Any, Dict, Iterable, Mapping, Tuple

from ..encoders import histogram, scalar
from ..environment.optional import imported
from ..errors import WarnOnce
from ..graphs.symbolic import must_defer
from ..values import is_tensorflow_value, to_real_array
from .run_writer import RunWriter


def write_gradients(run: RunWriter, gradients: Mapping[str, Any], step: Any, wall_time: Any) -> Any:
    """Write all gradients as one event, or in a graph return an op that does."""
    if must_defer(gradients, step):
        first_tag = next(iter(gradients), "gradients")
        return run.defer(first_tag, write_gradients, run, gradients, step, wall_time)
    import numpy as np

    values = []
    for tag, gradient in gradients.items():
        array = to_real_array(tag, gradient)
        values.append(histogram.encode(tag, array, run.warn))
        if array.size:
            with np.errstate(all="ignore"):
                moments = {"mean": array.mean(dtype=float), "variance": array.var(dtype=float)}
            values += [scalar.encode(f"{tag}/{name}", x, run.warn) for name, x in moments.items()]
    return run.write_values(values, step, wall_time)


def by_tag(source: Any, warn: WarnOnce) -> Dict[str, Any]:
    """Each gradient as a dense tensor or array, under a tag made of its variable's name."""
    gradients: Dict[str, Any] = {}
    taken = set()
    for name, gradient, variable in _named(source):
        tag = f"gradients/{name}"
        number = 0
        while tag in taken:  # Eager variables may all be named "Variable".
            number += 1
            tag = f"gradients/{name}_{number}"
        taken.add(tag)
        if gradient is None:
            warn(f"tag {tag!r}: there is no gradient, so nothing is written for it")
        else:
            gradients[tag] = _dense(tag, gradient, variable)
    return gradients


def _named(source: Any) -> Iterable[Tuple[str, Any, Any]]:
    if hasattr(source, "named_parameters"):
        return [(name, p.grad, p) for name, p in source.named_parameters() if p.requires_grad]
    try:
        return [(_name(variable), gradient, variable) for gradient, variable in source]
    except (AttributeError, TypeError, ValueError) as error:
        raise TypeError(
            f"tag 'gradients': expected (gradient, variable) pairs or a torch module ({error})"
        ) from None


def _name(variable: Any) -> str:
    # Keras 3 names every kernel "kernel", and keeps the rest in `path`.
    name = variable if isinstance(variable, str) else getattr(variable, "path", variable.name)
    return str(name[:-2] if name.endswith(":0") else name)


def _dense(tag: str, gradient: Any, variable: Any) -> Any:
    """IndexedSlices, or what `session.run` makes of them, with their zeros filled in."""
    if not hasattr(gradient, "dense_shape"):
        return gradient
    if is_tensorflow_value(gradient.values):
        tf = imported("tensorflow")
        shape = tf.shape(variable) if gradient.dense_shape is None else gradient.dense_shape
        return tf.convert_to_tensor(tf.IndexedSlices(gradient.values, gradient.indices, shape))
    import numpy as np

    shape = variable.shape if gradient.dense_shape is None else gradient.dense_shape
    dense = np.zeros([int(size) for size in shape])
    np.add.at(dense, gradient.indices, to_real_array(tag, gradient.values))
    return dense
