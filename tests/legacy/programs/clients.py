"""Two packages from PyPI, as they are."""

import easy_tf_log
from baselines import logger

logger.configure("baselines_run", ["tensorboard"])
easy_tf_log.set_dir("easy_tf_log_run")
for number in (0.5, 1.5):
    logger.logkv("x", number)
    logger.dumpkvs()
    easy_tf_log.tflog("x", number)
