"""A Tensorforce 0.3.5.1 agent whose configuration and gradients go to TensorBoard.

    python tensorforce_agent.py && tensorboard --logdir runs/tensorforce

Needs TensorFlow 1.4 and tensorforce.
"""

import numpy as np
import tensorflow as tf
from tensorforce.agents import PPOAgent
from tensorforce.core.optimizers import TFOptimizer

from tfcompat_summary.integrations.tensorforce import AgentSummaries


class RecordedAdam(TFOptimizer):
    def __init__(self, recorded_by, **kwargs):
        super().__init__("adam", **kwargs)
        self.recorded_by = recorded_by

    def tf_step(self, time, variables, fn_loss, **kwargs):
        gradients = self.optimizer.compute_gradients(fn_loss(), variables)
        with tf.control_dependencies([self.recorded_by.add_gradients(gradients, time)]):
            return super().tf_step(time, variables, fn_loss, **kwargs)


class RecordedAgent(PPOAgent):
    def __init__(self, network_spec, summary_spec, learning_rate=1e-3, batch_size=10):
        self.recorded_by = AgentSummaries(summary_spec)
        super().__init__(
            states_spec={"type": "float", "shape": (2,)},
            actions_spec={"type": "int", "num_actions": 2},
            network_spec=network_spec,
            batch_size=batch_size,
            batched_observe=0,
            optimization_steps=2,
            step_optimizer={
                "type": RecordedAdam,
                "recorded_by": self.recorded_by,
                "learning_rate": learning_rate,
            },
        )


agent = RecordedAgent(
    network_spec=[{"type": "dense", "size": 8}],
    summary_spec={
        "directory": "runs/tensorforce",
        "labels": ["configuration", "print_configuration", "gradients"],
        "steps": 5,
        "meta_dict": {"Description": "Pick the larger of two numbers"},
    },
)
for step in range(1, 41):
    state = np.random.rand(2)
    agent.observe(reward=float(agent.act(state) == state.argmax()), terminal=step % 10 == 0)
agent.close()
