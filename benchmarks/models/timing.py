import json
import statistics
import time

STEPS = 100


def report(step, **facts):
    """`step` trains once and returns the loss. The process's clock also counts `run`'s share."""
    first_loss = step()
    start = time.process_time()
    losses, seconds = [], []
    for _ in range(STEPS):
        before = time.process_time()
        losses.append(float(step()))
        seconds.append(time.process_time() - before)
    assert losses[-1] < first_loss
    figures = {"start": start, "step": statistics.median(seconds), "loss": losses[4]}
    print(json.dumps({**figures, **facts}))
