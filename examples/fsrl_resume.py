"""Three epochs, logged as FSRL's trainers log them. Run it again, and it goes on from there.

    python fsrl_resume.py && tensorboard --logdir runs/fsrl

With FSRL, pass the logger on as `PPOLagAgent(env, logger)`.
"""

from tfcompat_summary.integrations.fsrl import TensorboardLogger

logger = TensorboardLogger("runs", name="fsrl")
logger.save_config({"task": "SafetyCarCircle-v0", "cost_limit": 10, "lr": 5e-4}, verbose=False)
episode, env_step, gradient_steps = logger.restore_data()
logger.print(f"Starting after episode {episode}, at step {env_step}")
logger.setup_checkpoint_fn(lambda: {"gradient_steps": gradient_steps})

for _epoch in range(3):
    for _collection in range(4):
        episode, env_step, gradient_steps = episode + 1, env_step + 250, gradient_steps + 5
        logger.store("train", reward=env_step**0.5, cost=40 / episode)
        logger.store("update", episode=episode, gradient_steps=gradient_steps)
        logger.write_without_reset(env_step)
    logger.save_checkpoint()
    logger.write(env_step)
