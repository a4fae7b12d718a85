"""An absl program whose flags go to TensorBoard, and whose rows go to absl's log as well.

python absl_flags.py --learning_rate=0.2 && tensorboard --logdir runs/absl
"""

from absl import app, flags

from tfcompat_summary import logger

flags.DEFINE_float("learning_rate", 0.1, "The size of each step.", short_name="r")
flags.DEFINE_integer("steps", 5, "How many steps to take.")
flags.DEFINE_bool("warm_start", False, "Whether to start near the minimum.")
FLAGS = flags.FLAGS


def main(_):
    logger.configure("runs/absl", ["absl", "tensorboard"])
    logger.get_summary_writer().add_config(FLAGS)
    logger.get_summary_writer().add_hparams(FLAGS)
    x = 0.1 if FLAGS.warm_start else 1.0
    for _ in range(FLAGS.steps):
        x -= FLAGS.learning_rate * 2 * x
        logger.logkv("loss", x**2)
        logger.dumpkvs()


if __name__ == "__main__":
    app.run(main)
