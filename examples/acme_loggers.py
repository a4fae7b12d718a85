"""Two actors and a learner, each in its own process, logging as in an Acme experiment.

    python acme_loggers.py && tensorboard --logdir runs/acme

With Acme, pass the factory on as `ExperimentConfig(logger_factory=factory)`, or one logger
as `EnvironmentLoop(environment, actor, logger=factory("actor", "steps"))`.
"""

import multiprocessing

from tfcompat_summary.integrations import acme


def act(factory, instance):
    with factory("actor", "actor_steps", instance) as logger:
        for episode in range(1, 21):
            logger.write({"episode_return": episode * (instance + 1), "actor_steps": 50 * episode})


def learn(factory):
    with factory("learner") as logger:
        for step in range(1, 101):
            logger.write({"critic_loss": 1 / step, "learner_steps": step})


if __name__ == "__main__":
    factory = acme.make_logger_factory("runs/acme")
    spawn = multiprocessing.get_context("spawn")
    actors = [spawn.Process(target=act, args=(factory, instance)) for instance in range(2)]
    for actor in actors:
        actor.start()
    learn(factory)
    for actor in actors:
        actor.join()
