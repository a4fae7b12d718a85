"""The names that have a meaning in a run's folder, to writers and readers alike."""

import os

# This sub-run repeats its parent's hyperparameters and metrics, because TensorBoard finds no
# metrics otherwise when --logdir is the run itself. Our readers skip it.
HPARAMS_ECHO = "_hparams_"


def is_event_file(path: str) -> bool:
    """Whether TensorBoard would take a file of this name for an event file."""
    return "tfevents" in os.path.basename(path)
