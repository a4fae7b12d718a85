"""Trains with torch, and logs with each writer that happens to be installed."""

import numpy as np
import tensorboardX
import torch
from torch.utils.tensorboard import SummaryWriter

try:
    import tensorflow as tf
except ImportError:
    tf = None
try:
    import tf_backend
except ImportError:
    tf_backend = None

torch.manual_seed(0)
model = torch.nn.Linear(2, 1)
optimizer = torch.optim.SGD(model.parameters(), lr=0.1)
with SummaryWriter("torch") as writer, tensorboardX.SummaryWriter("x") as other:
    for step in range(3):
        loss = model(torch.ones(2, 2).float()).square().mean()
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        writer.add_scalar("loss", loss.item(), step)
        other.add_histogram("weight", model.weight.detach().numpy(), step)
    writer.add_text("note", "done")
np.savetxt("weights.txt", model.weight.detach().numpy())
print(tf and tf.config.list_physical_devices(), tf_backend, type(writer), type(other))
print([hasattr(np, name) for name in ("float", "int", "product")])
