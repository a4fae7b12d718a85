"""The calls that write images, figures, video, sound and meshes."""

from typing import Any, Mapping, Optional, Sequence

from ..environment.quirks import not_converted
from ..graphs.symbolic import must_defer
from ..summaries import audio, image, mesh
from .base import BaseWriter


class MediaCalls(BaseWriter):
    @not_converted
    def add_image(
        self,
        tag: str,
        img_tensor: Any,
        global_step: Any = None,
        walltime: Optional[float] = None,
        dataformats: Optional[str] = None,
    ) -> Any:
        """Write an array or a Pillow image. Floats run from 0 to 1, and integers to 255.

        `dataformats` names the axes, as in "HWC". Without it the shape decides, and CHW
        is taken where both fit.
        """
        if must_defer(tag, img_tensor, global_step):
            return self._defer(
                MediaCalls.add_image, tag, img_tensor, global_step, walltime, dataformats
            )
        value = image.encode(tag, img_tensor, dataformats, self._warn)
        return self._write_values([value], global_step, walltime)

    @not_converted
    def add_images(
        self,
        tag: str,
        img_tensor: Any,
        global_step: Any = None,
        walltime: Optional[float] = None,
        dataformats: Optional[str] = None,
    ) -> Any:
        """As `add_image` for a batch (NCHW, NHWC or NHW), laid out eight to a row."""
        if must_defer(tag, img_tensor, global_step):
            return self._defer(
                MediaCalls.add_images, tag, img_tensor, global_step, walltime, dataformats
            )
        value = image.encode_batch(tag, img_tensor, dataformats, self._warn)
        return self._write_values([value], global_step, walltime)

    def add_image_with_boxes(
        self,
        tag: str,
        img_tensor: Any,
        box_tensor: Any,
        global_step: Any = None,
        walltime: Optional[float] = None,
        rescale: Any = 1,
        dataformats: Any = None,
        labels: Optional[Sequence[Any]] = None,
    ) -> None:
        """Write an image with boxes drawn on it, each a row of x1, y1, x2, y2 in pixels."""
        if isinstance(rescale, str):  # tensorboardX has no rescale in this position.
            rescale, dataformats, labels = 1, rescale, dataformats if labels is None else labels
        value = image.encode_with_boxes(
            tag, img_tensor, box_tensor, labels, rescale, dataformats, self._warn
        )
        self._write_values([value], global_step, walltime)

    def add_figure(
        self,
        tag: str,
        figure: Any,
        global_step: Any = None,
        close: bool = True,
        walltime: Optional[float] = None,
    ) -> None:
        """Write a matplotlib figure, or a list of them, and by default close it."""
        self._write_values([image.encode_figures(tag, figure, close)], global_step, walltime)

    def add_video(
        self,
        tag: str,
        vid_tensor: Any,
        global_step: Any = None,
        fps: float = 4,
        walltime: Optional[float] = None,
        dataformats: Optional[str] = None,
    ) -> None:
        """Write a batch of clips (NTCHW or NTHWC), or one clip, as an animated GIF."""
        value = image.encode_video(tag, vid_tensor, fps, dataformats, self._warn)
        self._write_values([value], global_step, walltime)

    def add_audio(
        self,
        tag: str,
        snd_tensor: Any,
        global_step: Any = None,
        sample_rate: float = 44100,
        walltime: Optional[float] = None,
    ) -> None:
        """Write one clip: samples from -1 to 1, or int16, with the channels on either axis."""
        value = audio.encode(tag, snd_tensor, sample_rate, self._warn)
        self._write_values([value], global_step, walltime)

    def add_mesh(
        self,
        tag: str,
        vertices: Any,
        colors: Any = None,
        faces: Any = None,
        config_dict: Optional[Mapping[str, Any]] = None,
        global_step: Any = None,
        walltime: Optional[float] = None,
    ) -> None:
        """Write meshes, or without `faces` point clouds. Each array is (B, N, 3) or (N, 3)."""
        values = mesh.encode(tag, vertices, colors, faces, config_dict)
        self._write_values(values, global_step, walltime)
