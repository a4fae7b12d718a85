"""It names nothing of TensorFlow's. The installed package does."""

from stable_baselines import PPO2

PPO2("MlpPolicy", "CartPole-v1", n_steps=64, noptepochs=1, tensorboard_log="runs", seed=0).learn(
    128
)
