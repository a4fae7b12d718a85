"""stable-baselines3 starts to balance a pole, and logs its curves and a hyperparameter.

tfcompat-summary run --replace-writers train_stable_baselines3.py && tfcompat-summary show runs
"""

from stable_baselines3 import A2C
from stable_baselines3.common.logger import HParam

agent = A2C("MlpPolicy", "CartPole-v1", gamma=0.95, seed=0, tensorboard_log="runs")
agent.learn(200, log_interval=10)

hparams = HParam({"gamma": agent.gamma}, metric_dict={"train/value_loss": 0})
agent.logger.record("hparams", hparams, exclude="stdout")
agent.logger.dump(agent.num_timesteps)
