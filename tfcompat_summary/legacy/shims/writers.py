"""Stand-ins for the writers of tensorboardX and torch, which choose tags and steps as those do."""

from typing import Any

from ... import writer
from ...pickles import pickled_as


@pickled_as("stand_ins.tensorboardX")
class SummaryWriter(writer.SummaryWriter):
    """A call without a step writes at step 0, and text goes under `<tag>/text_summary`."""

    def __init__(self, *arguments: Any, **keywords: Any) -> None:
        super().__init__(*arguments, **keywords)
        writer.run_writer_of(self).default_step = 0

    def __setstate__(self, state: Any) -> None:
        super().__setstate__(state)
        writer.run_writer_of(self).default_step = 0

    def add_text(self, tag: str, *arguments: Any, **keywords: Any) -> Any:
        return super().add_text(f"{tag}/text_summary", *arguments, **keywords)


@pickled_as("stand_ins.tensorboardX")
class FileWriter(SummaryWriter):
    def __init__(
        self,
        logdir: Any = None,
        max_queue: int = 10,
        flush_secs: float = 120,
        filename_suffix: str = "",
        log_dir: Any = None,
    ) -> None:
        super().__init__(
            logdir,
            max_queue=max_queue,
            flush_secs=flush_secs,
            filename_suffix=filename_suffix,
            log_dir=log_dir,
        )
