"""Tiny sweeps with the real Lightning, Hugging Face and stable-baselines3, in one process."""

import lightning
import stable_baselines3
import torch
import transformers
from lightning.pytorch.loggers import CSVLogger, TensorBoardLogger


class Constant(lightning.LightningModule):
    """Its loss is its rate plus its seed. It saves a layer among its hyperparameters too."""

    def __init__(self, rate, seed, layer):
        super().__init__()
        self.save_hyperparameters()
        self.layer = layer

    def training_step(self, batch, index):
        self.log("loss", self.hparams.rate + self.hparams.seed)
        return self.layer(batch).sum()

    def configure_optimizers(self):
        return torch.optim.SGD(self.parameters(), 0.1)


def fit(rate, seed, epochs, checkpoint=None):
    trainer = lightning.Trainer(
        logger=[CSVLogger("lightning_csv"), TensorBoardLogger("lightning_events")],
        max_epochs=epochs,
        log_every_n_steps=1,
        enable_progress_bar=False,
        enable_model_summary=False,
    )
    model = Constant(rate, seed, torch.nn.Linear(2, 1))
    batches = torch.utils.data.DataLoader(torch.ones(2, 2))
    trainer.fit(model, batches, ckpt_path=checkpoint, weights_only=False)
    return trainer.checkpoint_callback.best_model_path


for rate, seed in [(0.5, 0), (0.5, 1), (0.25, 0)]:
    fit(rate, seed, epochs=2)
fit(0.25, 1, epochs=2, checkpoint=fit(0.25, 1, epochs=1))

rows = [{"input_ids": [1, 2, 3], "labels": [1, 2, 3]}] * 8
for folder, report_to in [("face_events", "tensorboard"), ("face_states", "none")]:
    for number, (width, rate, seed) in enumerate([(4, 1, 7), (4, 1, 8), (4, 2, 9), (8, 1, 10)]):
        config = transformers.GPT2Config(vocab_size=8, n_embd=width, n_layer=1, n_head=1)
        arguments = transformers.TrainingArguments(
            f"{folder}/run-{number}",
            learning_rate=rate / 10,
            seed=seed,
            max_steps=2,
            logging_steps=1,
            report_to=report_to,
            disable_tqdm=True,
        )
        model = transformers.GPT2LMHeadModel(config)
        transformers.Trainer(model, arguments, train_dataset=rows).train()

for seed, gamma in enumerate([0.9, 0.5]):
    agent = stable_baselines3.A2C("MlpPolicy", "CartPole-v1", gamma=gamma, tensorboard_log="agents")
    agent.learn(10, log_interval=1)
    for _ in range(1 + seed):
        agent = stable_baselines3.A2C(
            "MlpPolicy", "CartPole-v1", seed=seed, tensorboard_log="seeds"
        )
        agent.learn(10, log_interval=1, tb_log_name=f"a2c_seed{seed}")
