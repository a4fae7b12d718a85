"""The calls for looking into a model: its graph, gradients, embeddings and curves."""

from typing import Any, Dict, Optional, Sequence

from ..environment.quirks import not_converted
from ..graphs import gradients, models
from ..graphs.symbolic import must_defer
from ..summaries import embedding, histogram, pr_curve, scalar
from ..summaries.tensor import encode as encode_tensor
from ..system import folders, paths
from ..values import check_tag, to_float, to_real_array, to_step
from ..wire import event, proto
from .base import BaseWriter


class AnalysisCalls(BaseWriter):
    def add_graph(
        self,
        model: Any,
        input_to_model: Any = None,
        verbose: bool = False,
        use_strict_trace: bool = True,
    ) -> None:
        """Write a model's graph. TensorBoard shows the last one of a run.

        `model` is a TF 1 graph, session or GraphDef, a `tf.function`, a Keras model or a
        torch module. `input_to_model` is example input, where the model declares none; a
        tuple is several arguments. `verbose` prints the graph.
        """
        self._write_graph(models.graph_def(model, input_to_model, verbose, use_strict_trace))

    def add_onnx_graph(
        self,
        onnx_model_file: Optional[paths.PathLike] = None,
        *,
        prototxt: Optional[paths.PathLike] = None,
    ) -> None:
        """Write the graph of an `.onnx` file. `prototxt` is torch's name for the argument."""
        from ..graphs import exchange

        path = onnx_model_file or prototxt
        if path is None:
            raise TypeError("add_onnx_graph needs the path of a model")
        self._write_graph(exchange.from_onnx(paths.resolve(path)))

    def add_openvino_graph(self, xmlname: paths.PathLike) -> None:
        """Write the graph of an OpenVINO model, from its `.xml` file."""
        from ..graphs import exchange

        self._write_graph(exchange.from_openvino(paths.resolve(xmlname)))

    def _write_graph(self, graph: bytes) -> None:
        self._write_sized([], proto.nested(event.GRAPH_DEF, graph), 0, None, name="graph")

    @not_converted
    def add_gradients(
        self, grads_and_vars: Any, step: Any = None, walltime: Optional[float] = None
    ) -> Any:
        """Write each gradient as the histogram `gradients/<name>`, with `/mean` and `/variance`.

        Takes TensorFlow's (gradient, variable) pairs, or a torch module after `backward()`.
        """
        found = gradients.by_tag(grads_and_vars, self._warn)
        if must_defer("gradients", found, step):
            name = next(iter(found), "gradients")
            return self._defer(AnalysisCalls._add_gradients, name, found, step, walltime)
        return self._add_gradients("gradients", found, step, walltime)

    def _add_gradients(self, _: str, found: Dict[str, Any], step: Any, walltime: Any) -> None:
        import numpy as np

        values = []
        for tag, gradient in found.items():
            array = to_real_array(tag, gradient)
            values.append(histogram.encode(tag, array, self._warn))
            if array.size:
                with np.errstate(all="ignore"):
                    moments = {"mean": array.mean(dtype=float), "variance": array.var(dtype=float)}
                values += [scalar.encode(f"{tag}/{k}", x, self._warn) for k, x in moments.items()]
        if values:
            self._write_values(values, step, walltime)

    def add_histogram_raw(
        self,
        tag: str,
        min: Any,
        max: Any,
        num: Any,
        sum: Any,
        sum_squares: Any,
        bucket_limits: Any,
        bucket_counts: Any,
        global_step: Any = None,
        walltime: Optional[float] = None,
    ) -> None:
        """Write a histogram that is already counted. `bucket_limits` are the right edges."""
        limits, counts = (to_real_array(tag, each) for each in (bucket_limits, bucket_counts))
        if limits.ndim != 1 or limits.shape != counts.shape:
            raise ValueError(
                f"tag {tag!r}: each bucket has one limit and one count, "
                f"but the shapes are {limits.shape} and {counts.shape}"
            )
        statistics = [to_float(tag, each) for each in (min, max, num, sum, sum_squares)]
        value = histogram.from_buckets(tag, statistics, limits.tolist(), counts.tolist())
        self._write_values([value], global_step, walltime)

    def add_pr_curve(
        self,
        tag: str,
        labels: Any,
        predictions: Any,
        global_step: Any = None,
        num_thresholds: int = 127,
        weights: Any = None,
        walltime: Optional[float] = None,
    ) -> None:
        """Write a precision-recall curve, from labels of 0 or 1 and probabilities."""
        value = pr_curve.encode(tag, labels, predictions, num_thresholds, weights, self._warn)
        self._write_values([value], global_step, walltime)

    def add_pr_curve_raw(
        self,
        tag: str,
        true_positive_counts: Any,
        false_positive_counts: Any,
        true_negative_counts: Any,
        false_negative_counts: Any,
        precision: Any,
        recall: Any,
        global_step: Any = None,
        num_thresholds: int = 127,
        weights: Any = None,
        walltime: Optional[float] = None,
    ) -> None:
        """Write a curve that is already counted, and so settles `num_thresholds` and `weights`."""
        positives = true_positive_counts, false_positive_counts
        negatives = true_negative_counts, false_negative_counts
        value = pr_curve.from_columns(tag, (*positives, *negatives, precision, recall))
        self._write_values([value], global_step, walltime)

    def add_tensor(
        self, tag: str, tensor: Any, global_step: Any = None, walltime: Optional[float] = None
    ) -> None:
        """Store an array as it is, for `read_events`. No dashboard shows it."""
        self._write_values([encode_tensor(tag, tensor)], global_step, walltime)

    def add_embedding(
        self,
        mat: Any,
        metadata: Any = None,
        label_img: Any = None,
        global_step: Any = None,
        tag: str = "default",
        metadata_header: Optional[Sequence[str]] = None,
    ) -> None:
        """Write points for the projector, each with a label or a row of them, and an image."""
        found = embedding.encode(
            check_tag(tag), mat, metadata, label_img, metadata_header, self._warn
        )
        key = f"\0embedding {tag}"  # Not a tag of the event file, but it counts steps like one.
        with self._outlet.lock():
            step = self._next_step([key]) if global_step is None else global_step
            step = self._steps[key] = to_step(tag, step, self._warn)
            if self._outlet.destination is None:
                return
            run = folders.at(self.logdir)
            place, name = f"{step:05d}/{paths.safe_name(tag)}", f"{tag}:{step:05d}"
            while folders.at(run.join(place)).size("tensors.tsv") is not None:
                self._warn(f"tag {tag!r}: a step has several embeddings; later ones get a +")
                place, name = place + "+", name + "+"
            folder = folders.at(run.join(place))
            folder.make()
            for file_name, content in found.files.items():
                folder.write(file_name, content)
            run.append(embedding.CONFIG_NAME, found.config_entry(name, place))
        self._allow_empty()
