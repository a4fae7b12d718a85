"""SummaryWriter: the public signatures and their docstrings. Each call delegates its work."""

import contextlib
import os
import time
from typing import Any, Dict, Iterator, Mapping, Optional, Sequence, TypeVar, Union

from ..backends import choice
from ..backends.base import BackendName
from ..encoders import audio, custom_scalars, histogram, image, mesh, pr_curve, scalar, text
from ..encoders.config import to_tree
from ..encoders.config_tables import render as render_config
from ..encoders.serialized import of_event, of_summary
from ..encoders.tensor import encode as encode_tensor
from ..environment.quirks import not_converted
from ..environment.ranks import place
from ..errors import warn
from ..graphs import models
from ..pickles import pickled_as, released
from ..system import paths
from ..system.paths import PathLike
from ..values import to_step, to_wall_time
from .arguments import ArrayLike, Image, Message, Ranks, Row, Scalar, Seconds, Step, Text
from .defaults import AsDefault, set_default
from .embeddings import write_embedding
from .gradients import by_tag, write_gradients
from .hparam_sets import write_hparams
from .run_writer import Options, RunWriter
from .sub_runs import SubRuns

_Self = TypeVar("_Self", bound="SummaryWriter")


@pickled_as()
class SummaryWriter:
    """Writes a TensorBoard run, through whichever TensorFlow there is, or through none.

    On every back end:

    1. When a call returns, the operating system has the bytes, unless `buffered`.
    2. Threads and forked children may share a writer, and it can be pickled.
    3. Writers never overwrite each other.
    4. A failed write raises OSError, and the writer stays usable.
    5. A writer that wrote nothing, or whose folder was deleted, gives a SummaryWarning.

    Values and steps may come from Python, numpy, TensorFlow, PyTorch or JAX. In every call,
    `tag` is any string. `global_step` or `step` is a 64-bit integer; without one, a tag goes on
    from its previous step, starting at 0. `walltime` is in seconds since 1970, and is by default
    the present. Bad input raises TypeError or ValueError, and nothing of that call is written.

    `add_scalar`, `add_histogram`, `add_image`, `add_images`, `add_text`, `log` and
    `add_gradients` also work inside TensorFlow graphs. There they return an op, which a
    `tf.function` runs by itself on every call, and a TF 1 program gives to `session.run`.
    """

    def __init__(
        self,
        logdir: Optional[PathLike] = None,
        comment: Optional[str] = "",
        purge_step: Optional[int] = None,
        max_queue: Optional[int] = None,
        flush_secs: Optional[float] = None,
        filename_suffix: Optional[str] = "",
        write_to_disk: bool = True,
        log_dir: Optional[PathLike] = None,
        comet_config: Optional[Mapping[str, Any]] = None,
        *,
        backend: Optional[BackendName] = "auto",
        buffered: Optional[bool] = None,
        resume: bool = False,
        ranks: Optional[Ranks] = None,
    ) -> None:
        """Open a run. Its event file exists when this returns.

        Args:
            logdir: A folder or URL; by default `runs/<date>_<host><comment>`.
            comment: The end of the default folder's name.
            purge_step: Makes the run's earlier points obsolete from this step on.
            max_queue: The most events that a buffer holds back (1,000 in a local folder).
            flush_secs: The longest that a buffer or a mounted store holds an event back (10 s).
            filename_suffix: The end of the event file's name.
            write_to_disk: False checks each value and stores nothing.
            log_dir: torch's name for `logdir`.
            comet_config: Accepted from tensorboardX code. Nothing is sent to Comet.
            backend: "auto", "tensorflow", "tf1", "tf2-events", "tf2-summary" or "python".
            buffered: Whether to write in batches; by default, only to remote folders.
            resume: Calls without a step go on from each tag's last step in the run.
            ranks: In a distributed run, "chief" lets only rank 0 write, and "each" gives every
                rank a sub-run such as `rank003`. By default all write into `logdir`.
        """
        if logdir and log_dir and paths.resolve(logdir) != paths.resolve(log_dir):
            raise ValueError(f"logdir is {logdir} but log_dir is {log_dir}; give only one")
        suffix = filename_suffix or ""
        if "/" in suffix or os.sep in suffix:
            raise ValueError(f"filename_suffix {suffix!r} must not hold a path separator")
        # TensorFlow's FileWriter takes a graph in this position.
        if comment is not None and not isinstance(comment, str):
            warn(f"comment takes a string, not {type(comment).__name__}; a graph needs add_graph")
        if comet_config and not comet_config.get("disabled", False):
            warn("comet_config is ignored: nothing is sent to Comet")

        folder = paths.resolve(logdir or log_dir or _default_folder(comment))
        sub_run, writes = place(ranks)
        self.logdir = self.log_dir = paths.join(folder, sub_run) if sub_run else folder
        options = Options(
            backend=choice.requested(backend),
            filename_suffix=suffix,
            purge_step=purge_step,
            resume=resume,
            buffered=buffered,
            max_queue=max_queue,
            flush_secs=flush_secs,
        )
        stores = write_to_disk and writes
        self._run_writer = RunWriter(self, self.logdir, options if stores else None)
        self._run_writer.open()
        self._sub_runs = SubRuns()
        self._charts: custom_scalars.Charts = {}

    @property
    def backend(self) -> BackendName:
        """What writes in this process: "tf1", "tf2-events", "tf2-summary" or "python"."""
        return self._run_writer.backend

    @property
    def file_writer(self) -> "SummaryWriter":
        """The writer itself, for code that calls `file_writer.add_summary` on torch's writer."""
        return self

    def _get_file_writer(self) -> "SummaryWriter":
        return self

    def get_logdir(self) -> str:
        """The run's folder, as an absolute path or a URL."""
        return self.logdir

    @contextlib.contextmanager
    def use_metadata(
        self: _Self, *, global_step: Step = None, walltime: Seconds = None
    ) -> Iterator[_Self]:
        """Within a `with` block, the step and the time of calls that give none, in any thread."""
        run = self._run_writer
        step = outer_step = run.default_step
        seconds = outer_seconds = run.default_time
        if global_step is not None:
            step = to_step("use_metadata", global_step, run.warn)
        if walltime is not None:
            seconds = to_wall_time("use_metadata", walltime)
        run.default_step = step
        run.default_time = seconds
        try:
            yield self
        finally:
            run.default_step = outer_step
            run.default_time = outer_seconds

    @not_converted
    def as_default(self: _Self, step: Step = None) -> AsDefault[_Self]:
        """Within a `with` block, this thread's `summary` and `tf.summary` calls write here.

        `step` is that of the calls which give none.
        """
        return AsDefault(self, self._run_writer, step)

    @not_converted
    def set_as_default(self, step: Step = None) -> None:
        """As `as_default`, from now on."""
        set_default(self, self._run_writer, step)

    def flush(self) -> None:
        """Write what a buffer holds, and check that the event file is still there."""
        for run in (self._run_writer, *self._sub_runs.writers()):
            run.flush()

    def close(self) -> None:
        """Flush, and release the file. As with torch's writer, a later write opens a new one."""
        for run in (self._run_writer, *self._sub_runs.writers()):
            run.close()

    def __enter__(self: _Self) -> _Self:
        return self

    def __exit__(self, error_type: Any, error: Any, traceback: Any) -> None:
        if error_type is not None:  # Skip the empty-run warning while an exception propagates.
            self._run_writer.allow_empty()
        self.close()

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.logdir!r}, backend={self.backend!r})"

    def __getstate__(self) -> Dict[str, Any]:
        """Only plain values, beside what a subclass adds. Checkpoints keep these for ever."""
        parts = {"_run_writer": self._run_writer.state(), "_sub_runs": self._sub_runs.state()}
        return {**vars(self), **parts}

    def __setstate__(self, state: Any) -> None:
        """A copy goes on from the same steps, in a file made on its first write."""
        state = released.writer(state)
        vars(self).update(state)
        self._run_writer = RunWriter.from_state(self, state["_run_writer"])
        self._sub_runs = SubRuns.from_state(state["_sub_runs"])

    @not_converted
    def add_scalar(
        self,
        tag: str,
        scalar_value: Scalar,
        global_step: Step = None,
        walltime: Seconds = None,
        display_name: str = "",
        summary_description: str = "",
        new_style: bool = False,
        double_precision: bool = False,
    ) -> Any:
        """Write one number, as a float32.

        Args:
            scalar_value: A real number, or an array of one. Past float32 it becomes infinite.
            display_name, summary_description: A title, and Markdown that describes the chart.
            new_style, double_precision: These change nothing. TensorBoard shows both styles
                alike, and its default loader drops double-precision scalars.
        Raises:
            TypeError, ValueError: The value is not one real number.
        """
        if not (display_name or summary_description):
            return self._run_writer.write_scalar(tag, scalar_value, global_step, walltime)
        # A call written for torch passes `new_style` and `double_precision` in these positions.
        labels = [x if isinstance(x, str) else "" for x in (display_name, summary_description)]
        run = self._run_writer
        return run.write_or_defer(
            scalar.encode, tag, scalar_value, global_step, walltime, run.warn, *labels
        )

    @not_converted
    def log(self, values: Row, step: Step = None, walltime: Seconds = None) -> Any:
        """Write a whole row as one event. Without a step, it goes on from its furthest tag.

        Args:
            values: Numbers become scalars, strings text, and arrays of any shape histograms.
                Nested mappings give tags like `eval/acc`, and None is left out.
        Raises:
            TypeError, ValueError: `values` is not a mapping, or one of them is of another kind.
        """
        return self._run_writer.write_row(values, step, walltime)

    def add_scalars(
        self,
        main_tag: str,
        tag_scalar_dict: Row,
        global_step: Step = None,
        walltime: Seconds = None,
    ) -> None:
        """Write several curves into the one chart `main_tag`.

        Args:
            tag_scalar_dict: One number for each curve. It goes to the sub-run `<main_tag>_<key>`.
        Raises:
            TypeError, ValueError: A value is not one real number.
        """
        run = self._run_writer
        self._sub_runs.write_scalars(run, main_tag, tag_scalar_dict, global_step, walltime)

    def export_scalars_to_json(self, path: PathLike) -> None:
        """Save what `add_scalars` has written, as {folder: [[wall time, step, value], ...]}."""
        if self._run_writer.options is not None:  # A rank that writes no files exports none.
            self.flush()
            self._sub_runs.export_scalars(self._run_writer, path)

    @not_converted
    def add_histogram(
        self,
        tag: str,
        values: ArrayLike,
        global_step: Step = None,
        bins: Union[str, ArrayLike] = "tensorflow",
        walltime: Seconds = None,
        max_bins: Optional[int] = None,
    ) -> Any:
        """Write a distribution.

        Args:
            values: Real numbers in any shape. NaN and infinities are left out, with a warning.
            bins: "tensorflow" for TensorFlow's buckets, or anything that `numpy.histogram` takes.
            max_bins: At least 1. Neighbouring buckets are joined until no more are left.
        Raises:
            TypeError, ValueError: The values are not real numbers, or the bins cannot be used.
        """
        run = self._run_writer
        rest = run.warn, bins, max_bins
        return run.write_or_defer(histogram.encode, tag, values, global_step, walltime, *rest)

    def add_histogram_raw(
        self,
        tag: str,
        min: Scalar,
        max: Scalar,
        num: Scalar,
        sum: Scalar,
        sum_squares: Scalar,
        bucket_limits: ArrayLike,
        bucket_counts: ArrayLike,
        global_step: Step = None,
        walltime: Seconds = None,
    ) -> None:
        """Write a histogram that is already counted.

        Args:
            min, max, num, sum, sum_squares: The statistics of the values that were counted.
            bucket_limits, bucket_counts: Each bucket's right edge and count, both of shape (N,).
        Raises:
            ValueError: The limits and the counts are not two vectors of one length.
        """
        statistics = min, max, num, sum, sum_squares
        value = histogram.encode_raw(tag, statistics, bucket_limits, bucket_counts)
        self._run_writer.write_values([value], global_step, walltime)

    @not_converted
    def add_text(
        self,
        tag: str,
        text_string: Text,
        global_step: Step = None,
        walltime: Seconds = None,
        verbatim: bool = False,
    ) -> Any:
        """Write Markdown, or with `verbatim` plain text.

        Args:
            text_string: A string, or a list (N,) or table (N, M) of them. Bytes are read as UTF-8.
        Raises:
            TypeError, ValueError: It holds something other than text, or has more than two axes.
        """
        run = self._run_writer
        return run.write_or_defer(text.encode, tag, text_string, global_step, walltime, verbatim)

    @not_converted
    def add_image(
        self,
        tag: str,
        img_tensor: Image,
        global_step: Step = None,
        walltime: Seconds = None,
        dataformats: Optional[str] = None,
    ) -> Any:
        """Write one image.

        Args:
            img_tensor: CHW, HWC, HW or a Pillow image. Floats run from 0 to 1, integers to 255.
            dataformats: The axes, as in "HWC". By default the layout with 1, 3 or 4 channels is
                taken, and CHW where both have.
        Raises:
            ValueError: The shape does not fit the layout, or has no pixels.
        """
        run = self._run_writer
        rest = dataformats, run.warn
        return run.write_or_defer(image.encode, tag, img_tensor, global_step, walltime, *rest)

    @not_converted
    def add_images(
        self,
        tag: str,
        img_tensor: ArrayLike,
        global_step: Step = None,
        walltime: Seconds = None,
        dataformats: Optional[str] = None,
    ) -> Any:
        """Write a batch of images as one, laid out eight to a row.

        Args:
            img_tensor, dataformats: NCHW, NHWC or NHW, and otherwise as for `add_image`.
        Raises:
            ValueError: The shape does not fit the layout, or has no pixels.
        """
        run = self._run_writer
        rest = dataformats, run.warn
        return run.write_or_defer(image.encode_batch, tag, img_tensor, global_step, walltime, *rest)

    def add_image_with_boxes(
        self,
        tag: str,
        img_tensor: Image,
        box_tensor: ArrayLike,
        global_step: Step = None,
        walltime: Seconds = None,
        rescale: Union[float, str] = 1,
        dataformats: Any = None,
        labels: Optional[Sequence[object]] = None,
    ) -> None:
        """Write an image, as for `add_image`, with boxes drawn on it. This needs Pillow.

        Args:
            box_tensor, labels: (N, 4) rows of x1, y1, x2, y2 in pixels, and a label for each.
            rescale: The factor by which the image is enlarged, between 0 and 10,000.
        Raises:
            ValueError: A shape does not fit, a corner is not finite, or `rescale` is out of range.
        """
        if isinstance(rescale, str):  # tensorboardX has no rescale in this position.
            labels = dataformats if labels is None else labels
            dataformats = rescale
            rescale = 1
        value = image.encode_with_boxes(
            tag, img_tensor, box_tensor, labels, rescale, dataformats, self._run_writer.warn
        )
        self._run_writer.write_values([value], global_step, walltime)

    def add_figure(
        self,
        tag: str,
        figure: object,
        global_step: Step = None,
        close: bool = True,
        walltime: Seconds = None,
    ) -> None:
        """Write a plot as an image.

        Args:
            figure, close: A matplotlib figure or a list of them, and whether to close it after.
        Raises:
            TypeError: It is not a figure.
        """
        value = image.encode_figures(tag, figure, close)
        self._run_writer.write_values([value], global_step, walltime)

    def add_video(
        self,
        tag: str,
        vid_tensor: ArrayLike,
        global_step: Step = None,
        fps: float = 4,
        walltime: Seconds = None,
        dataformats: Optional[str] = None,
    ) -> None:
        """Write video as an animated GIF. This needs Pillow.

        Args:
            vid_tensor, dataformats: NTCHW, NTHWC, TCHW or THWC, with pixels as for `add_image`.
            fps: Frames a second, above 0. Browsers play at most 50.
        Raises:
            ValueError: The shape does not fit the layout, or `fps` is out of range.
        """
        value = image.encode_video(tag, vid_tensor, fps, dataformats, self._run_writer.warn)
        self._run_writer.write_values([value], global_step, walltime)

    def add_audio(
        self,
        tag: str,
        snd_tensor: ArrayLike,
        global_step: Step = None,
        sample_rate: float = 44100,
        walltime: Seconds = None,
    ) -> None:
        """Write one clip of sound, at `sample_rate` samples a second.

        Args:
            snd_tensor: Samples from -1 to 1, or int16: (N,), or with channels on either axis.
        Raises:
            ValueError: The shape is not that of one clip, or the sample rate is out of range.
        """
        value = audio.encode(tag, snd_tensor, sample_rate, self._run_writer.warn)
        self._run_writer.write_values([value], global_step, walltime)

    def add_mesh(
        self,
        tag: str,
        vertices: ArrayLike,
        colors: Optional[ArrayLike] = None,
        faces: Optional[ArrayLike] = None,
        config_dict: Optional[Mapping[str, Any]] = None,
        global_step: Step = None,
        walltime: Seconds = None,
    ) -> None:
        """Write meshes, or without `faces` point clouds. `config_dict` sets up the three.js scene.

        Args:
            vertices, colors: (B, N, 3) or (N, 3). Colours run from 0 to 255, or as floats to 1.
            faces: (B, M, 3) or (M, 3) indices of vertices.
        Raises:
            ValueError: The shapes do not fit, or an index or a colour is out of range.
        """
        values = mesh.encode(tag, vertices, colors, faces, config_dict)
        self._run_writer.write_values(values, global_step, walltime)

    def add_pr_curve(
        self,
        tag: str,
        labels: ArrayLike,
        predictions: ArrayLike,
        global_step: Step = None,
        num_thresholds: int = 127,
        weights: Optional[ArrayLike] = None,
        walltime: Seconds = None,
    ) -> None:
        """Write a precision-recall curve.

        Args:
            labels, predictions: Labels of 0 or 1, and as many probabilities from 0 to 1.
            num_thresholds: The number of points on the curve, at least 2.
            weights: One number, or one for each prediction.
        Raises:
            ValueError: The shapes do not fit, or a value is out of range.
        """
        run = self._run_writer
        value = pr_curve.encode(tag, labels, predictions, num_thresholds, weights, run.warn)
        run.write_values([value], global_step, walltime)

    def add_pr_curve_raw(
        self,
        tag: str,
        true_positive_counts: ArrayLike,
        false_positive_counts: ArrayLike,
        true_negative_counts: ArrayLike,
        false_negative_counts: ArrayLike,
        precision: ArrayLike,
        recall: ArrayLike,
        global_step: Step = None,
        num_thresholds: int = 127,
        weights: Optional[ArrayLike] = None,
        walltime: Seconds = None,
    ) -> None:
        """Write a curve that is already counted. `num_thresholds` and `weights` are ignored.

        Args:
            precision, recall: Like the four counts, of shape (N,): one for each threshold.
        Raises:
            ValueError: The six are not vectors of one length.
        """
        positives = true_positive_counts, false_positive_counts
        negatives = true_negative_counts, false_negative_counts
        value = pr_curve.from_columns(tag, (*positives, *negatives, precision, recall))
        self._run_writer.write_values([value], global_step, walltime)

    def add_tensor(
        self, tag: str, tensor: ArrayLike, global_step: Step = None, walltime: Seconds = None
    ) -> None:
        """Store an array as it is, for `read_events`. No dashboard shows it.

        Args:
            tensor: Real numbers or bools in any shape.
        Raises:
            TypeError, ValueError: It is not an array of those.
        """
        self._run_writer.write_values([encode_tensor(tag, tensor)], global_step, walltime)

    def add_embedding(
        self,
        mat: ArrayLike,
        metadata: Optional[ArrayLike] = None,
        label_img: Optional[ArrayLike] = None,
        global_step: Step = None,
        tag: str = "default",
        metadata_header: Optional[Sequence[str]] = None,
    ) -> None:
        """Write points for the projector.

        Args:
            mat: N points of D dimensions, as (N, D).
            metadata, metadata_header: N labels, or N rows of labels and the names of the columns.
            label_img: N images, as for `add_images`.
        Raises:
            ValueError: The shapes do not fit, or the images are too large for one sprite.
        """
        run = self._run_writer
        write_embedding(run, tag, global_step, mat, metadata, label_img, metadata_header)

    @not_converted
    def add_gradients(
        self, grads_and_vars: object, step: Step = None, walltime: Seconds = None
    ) -> Any:
        """Write each gradient as the histogram `gradients/<name>`, with `/mean` and `/variance`.

        Args:
            grads_and_vars: TensorFlow's (gradient, variable) pairs, or a torch module after
                `backward()`. A gradient that is None gives a warning.
        Raises:
            TypeError, ValueError: It is neither, or a gradient is not an array of real numbers.
        """
        run = self._run_writer
        return write_gradients(run, by_tag(grads_and_vars, run.warn), step, walltime)

    def add_graph(
        self,
        model: object,
        input_to_model: object = None,
        verbose: bool = False,
        use_strict_trace: bool = True,
    ) -> None:
        """Write a model's graph, and with `verbose` print it. TensorBoard shows a run's last one.

        Args:
            model: A TF 1 graph, session or GraphDef, a `tf.function`, a Keras model or a torch
                module, which is traced with `strict=use_strict_trace`.
            input_to_model: Example input, if the model declares none. A tuple is several arguments.
        Raises:
            TypeError, ValueError: The model is none of those, or needs example input.
        """
        graph_def = models.graph_def(model, input_to_model, verbose, use_strict_trace)
        self._run_writer.write_graph(graph_def)

    def add_onnx_graph(
        self, onnx_model_file: Optional[PathLike] = None, *, prototxt: Optional[PathLike] = None
    ) -> None:
        """Write the graph of an ONNX model.

        Args:
            onnx_model_file, prototxt: The `.onnx` file, by tensorboardX's name or by torch's.
        Raises:
            OSError, ValueError: The file cannot be read, or holds no such model.
        """
        from ..graphs import exchange

        path = onnx_model_file or prototxt
        if path is None:
            raise TypeError("add_onnx_graph needs the path of a model")
        self._run_writer.write_graph(exchange.from_onnx(paths.resolve(path)))

    def add_openvino_graph(self, xmlname: PathLike) -> None:
        """Write the graph of an OpenVINO model.

        Args:
            xmlname: The model's `.xml` file.
        Raises:
            OSError, ValueError: The file cannot be read, or holds no such model.
        """
        from ..graphs import exchange

        self._run_writer.write_graph(exchange.from_openvino(paths.resolve(xmlname)))

    def add_hparams(
        self,
        hparam_dict: object,
        metric_dict: Optional[Row] = None,
        hparam_domain_discrete: object = None,
        run_name: Union[PathLike, Step] = None,
        global_step: Step = None,
        name: Optional[str] = None,
    ) -> None:
        """Write the run's hyperparameters. A different second set goes into a sub-run.

        Args:
            hparam_dict: Anything that `add_config` takes. Nested keys become `model/layers`.
            metric_dict: Numbers to write at `global_step`. Every scalar of the run is a metric.
            hparam_domain_discrete: This changes nothing: TensorBoard works out the choices.
            run_name, name: The sub-run to write into, by torch's name or by tensorboardX's.
                "." is the run itself.
        Raises:
            TypeError, ValueError: `hparam_dict` is not a configuration, or a metric not a number.
        """
        if isinstance(hparam_domain_discrete, str):  # tensorboardX has the name in this position.
            name = hparam_domain_discrete
        if run_name is not None and not isinstance(run_name, (str, os.PathLike)):
            global_step = run_name  # tensorboardX has the step in this position.
            run_name = None
        run = self._run_writer
        write_hparams(run, self._sub_runs, hparam_dict, metric_dict, run_name or name, global_step)

    def add_config(
        self,
        config: object,
        tag: str = "config",
        global_step: Step = None,
        walltime: Seconds = None,
    ) -> None:
        """Write a configuration as tables in the Text tab.

        Args:
            config: A mapping, dataclass, argparse namespace or absl's FLAGS. It may be nested.
        Raises:
            TypeError: It is none of those.
        """
        tables = render_config(to_tree(tag, config))
        self._run_writer.write_values([text.encode(tag, tables)], global_step, walltime)

    def add_custom_scalars(self, layout: Mapping[str, Mapping[str, Any]]) -> None:
        """Add charts to those of earlier calls, in the Custom Scalars tab.

        Args:
            layout: {category: {title: ["Multiline", patterns] or ["Margin", three tags]}}.
        Raises:
            ValueError: The layout has another form.
        """
        with self._run_writer.lock():
            charts = custom_scalars.merge(self._charts, layout)
            self._run_writer.write_values(
                [custom_scalars.encode(charts)], step=None, wall_time=None
            )
            self._charts = charts

    def add_custom_scalars_multilinechart(
        self, tags: Sequence[str], category: str = "default", title: str = "untitled"
    ) -> None:
        """Add one chart with several lines, as `add_custom_scalars` does.

        Args:
            tags: Regular expressions. Each scalar that matches one gets a line.
        Raises:
            ValueError: They are not strings.
        """
        self.add_custom_scalars({category: {title: ["Multiline", tags]}})

    def add_custom_scalars_marginchart(
        self, tags: Sequence[str], category: str = "default", title: str = "untitled"
    ) -> None:
        """Add one chart of a value between two bounds, as `add_custom_scalars` does.

        Args:
            tags: The tags of the value, of its lower bound and of its upper bound.
        Raises:
            ValueError: There are not three.
        """
        self.add_custom_scalars({category: {title: ["Margin", tags]}})

    def add_summary(
        self, summary: Message, global_step: Step = None, walltime: Seconds = None
    ) -> None:
        """Write values that another library has encoded.

        Args:
            summary: A `Summary` message of any library, its bytes, or an eager tensor of them.
        Raises:
            TypeError, ValueError: It is something else, or is damaged.
        """
        parts = of_summary(summary)
        self._run_writer.write_serialized(parts.tags, parts.content, global_step, walltime)

    def add_event(self, event: Message, step: Step = None, walltime: Seconds = None) -> None:
        """Write an event that another library has encoded.

        Args:
            event: An `Event` message or its bytes. `step` and `walltime` replace its own.
        Raises:
            TypeError, ValueError: It is something else, or is damaged.
        """
        parts = of_event(event)
        step = parts.step if step is None else step
        walltime = parts.wall_time if walltime is None else walltime
        self._run_writer.write_serialized(parts.tags, parts.content, step, walltime)


def run_writer_of(writer: SummaryWriter) -> RunWriter:
    """The internal writer, for the rest of this package. A method would be public API."""
    return writer._run_writer  # noqa: SLF001


def _default_folder(comment: Optional[str]) -> str:
    dated = f"{time.strftime('%b%d_%H-%M-%S')}_{paths.host_name()}{comment or ''}"
    return os.path.join("runs", dated)
