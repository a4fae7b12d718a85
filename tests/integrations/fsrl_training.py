"""Trains a real FSRL agent up to the fourth epoch; with `kill`, it dies within the third."""

import json
import os
import signal
import sys
import types

sys.modules["wandb"] = types.ModuleType("wandb")  # FSRL imports it, and here never uses it.

import gymnasium as gym  # noqa: E402
import numpy as np  # noqa: E402
import torch  # noqa: E402
from fsrl.agent import PPOLagAgent  # noqa: E402
from fsrl.data import FastCollector  # noqa: E402
from fsrl.trainer import OnpolicyTrainer  # noqa: E402
from fsrl.utils.exp_util import load_config_and_model  # noqa: E402
from tianshou.data import VectorReplayBuffer  # noqa: E402
from tianshou.env import DummyVectorEnv  # noqa: E402

from tfcompat_summary.integrations.fsrl import TensorboardLogger  # noqa: E402


class TenSteps(gym.Env):
    observation_space = action_space = gym.spaces.Box(-1, 1, (1,))

    def reset(self, seed=None, options=None):
        self.time = 0
        return np.zeros(1, np.float32), {}

    def step(self, action):
        self.time += 1
        return action, float(action[0]), self.time == 10, False, {"cost": float(action[0] > 0)}


class Trainer(OnpolicyTrainer):
    def train_step(self):
        if "kill" in sys.argv and self.env_step == 50:
            print(json.dumps([self.cum_episode, self.env_step, self.policy.gradient_steps]))
            sys.stdout.flush()
            os.kill(os.getpid(), signal.SIGKILL)
        return super().train_step()


logger = TensorboardLogger("logs", name="run")
logger.save_config({"hidden_sizes": (8,)}, verbose=False)
agent = PPOLagAgent(TenSteps(), logger, hidden_sizes=(8,), thread=1)
logger.setup_checkpoint_fn(lambda: {"model": dict(agent.policy.named_parameters())})
trainer = Trainer(
    agent.policy,
    FastCollector(agent.policy, DummyVectorEnv([TenSteps]), VectorReplayBuffer(100, 1)),
    FastCollector(agent.policy, DummyVectorEnv([TenSteps])),
    max_epoch=4,
    step_per_epoch=20,
    episode_per_collect=1,
    episode_per_test=1,
    repeat_per_collect=1,
    logger=logger,
    verbose=False,
    show_progress=False,
)
trainer.reset()
restored = logger.restore_data()
trainer.cum_episode, trainer.env_step, agent.policy.gradient_steps = restored
trainer.epoch = trainer.env_step // 20
if trainer.epoch:
    config, checkpoint = load_config_and_model(logger.log_dir)
    assert config == {"hidden_sizes": [8], "name": "run"}
    with torch.no_grad():
        for name, parameter in agent.policy.named_parameters():
            parameter.copy_(checkpoint["model"][name])
print(json.dumps(restored))
while trainer.epoch < trainer.max_epoch:
    next(trainer)
