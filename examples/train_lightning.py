"""Lightning fits a line. It needs neither tensorboard nor tensorboardX to log that:

tfcompat-summary run --replace-writers train_lightning.py && tfcompat-summary show runs
"""

import lightning
import torch


class Line(lightning.LightningModule):
    def __init__(self, rate, name):
        super().__init__()
        self.save_hyperparameters()
        self.layer = torch.nn.Linear(1, 1)

    def training_step(self, x, index):
        loss = (self.layer(x) - (2 * x + 1)).square().mean()
        self.log("loss", loss)
        return loss

    def configure_optimizers(self):
        return torch.optim.SGD(self.parameters(), self.hparams.rate)


trainer = lightning.Trainer(default_root_dir="runs", max_epochs=1, log_every_n_steps=2)
trainer.fit(Line(rate=0.05, name="line"), torch.utils.data.DataLoader(torch.randn(160, 1), 8))
