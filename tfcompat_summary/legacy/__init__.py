"""Runs programs written for TensorFlow 1's summary API, unedited.

    patching ──► hooks ──► restore (real TensorFlow, scipy) ──► names (the table)
             └─► stand_in (no TensorFlow) ────────────────────┘

Every change is made through a Journal, which can take it back.
"""

from .patching import patch, unpatch

__all__ = ["patch", "unpatch"]
