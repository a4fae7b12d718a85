"""A few steps of three trainers, as their users write them. The models are tiny and random."""

import accelerate
import lightning
import stable_baselines3
import torch
import transformers
from stable_baselines3.common.logger import HParam


class Regression(lightning.LightningModule):
    def __init__(self, rate, name):
        super().__init__()
        self.save_hyperparameters()
        self.layer = torch.nn.Linear(2, 1)

    def training_step(self, batch, index):
        loss = self.layer(batch).square().mean()
        self.log("loss", loss)
        return loss

    def configure_optimizers(self):
        return torch.optim.SGD(self.parameters(), self.hparams.rate)


trainer = lightning.Trainer(max_epochs=1, log_every_n_steps=2, enable_checkpointing=False)
trainer.fit(Regression(0.25, "tiny"), torch.utils.data.DataLoader(torch.ones(4, 2)))

config = transformers.GPT2Config(vocab_size=8, n_positions=4, n_embd=4, n_layer=1, n_head=1)
arguments = transformers.TrainingArguments(
    "hugging_face", max_steps=4, logging_steps=2, report_to="tensorboard", save_strategy="no"
)
rows = [{"input_ids": [1, 2, 3], "labels": [1, 2, 3]}] * 8
transformers.Trainer(transformers.GPT2LMHeadModel(config), arguments, train_dataset=rows).train()

agent = stable_baselines3.A2C("MlpPolicy", "CartPole-v1", seed=0, tensorboard_log="agents")
agent.learn(10, log_interval=1)
agent.logger.record("hparams", HParam({"gamma": 0.5}, {"train/value_loss": 0}), exclude="stdout")
agent.logger.dump(10)

assert accelerate.utils.is_tensorboard_available()  # It asks importlib.metadata.
