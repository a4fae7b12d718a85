"""The logger's `absl` format. `add_config` and `add_hparams` take absl's FLAGS as they are."""

from ..logger.formats import AbslOutputFormat

__all__ = ["AbslOutputFormat"]
