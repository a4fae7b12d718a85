"""It names nothing of TensorFlow's. The installed package does."""

import numpy as np
from stable_baselines import DQN, PPO2

model = PPO2("MlpPolicy", "CartPole-v1", n_steps=64, noptepochs=1, tensorboard_log="runs", seed=0)
# Its own first weights come from numpy's SVD, whose signs differ between releases.
model.load_parameters([0.1 * np.random.randn(*x.shape) for x in model.get_parameters().values()])
model.learn(128)

# Its replay buffer makes a call that numpy 2 refuses.
model = DQN("MlpPolicy", "CartPole-v1", learning_starts=32, tensorboard_log="runs", seed=0)
model.load_parameters([0.1 * np.random.randn(*x.shape) for x in model.get_parameters().values()])
model.learn(64)
