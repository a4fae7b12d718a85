"""The logger's `absl` format. `add_config` and `add_hparams` take absl's FLAGS as they are."""

from ..logger.absl_format import AbslOutputFormat

__all__ = ["AbslOutputFormat"]
