"""Tensorforce's record of an agent's configuration and gradients, with or without Tensorforce."""

from ._recorder import MetaParameterRecorder
from ._spec import AgentSummaries

__all__ = ["AgentSummaries", "MetaParameterRecorder"]
