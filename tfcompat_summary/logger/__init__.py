"""A replacement for `baselines.logger`, with the same names, variables and files.

from tfcompat_summary import logger

logger.configure("runs/a", ["stdout", "csv", "tensorboard"])
logger.logkv("reward", 1.5)
logger.dumpkvs()
"""

from .configuration import (
    LOG_OUTPUT_FORMATS,
    configure,
    get_current,
    get_rank_without_mpi_import,
    make_output_format,
    reset,
    scoped_configure,
)
from .core import DEBUG, DISABLED, ERROR, INFO, WARN, Logger
from .dataframes import read_csv, read_json, read_tb
from .formats import (
    CSVOutputFormat,
    HumanOutputFormat,
    JSONOutputFormat,
    KVWriter,
    SeqWriter,
    TensorBoardOutputFormat,
)
from .functions import (
    ProfileKV,
    debug,
    dump_tabular,
    dumpkvs,
    error,
    get_dir,
    get_step,
    get_summary_writer,
    getkvs,
    info,
    log,
    logkv,
    logkv_mean,
    logkvs,
    profile,
    profile_kv,
    record_tabular,
    set_comm,
    set_level,
    warn,
)
from .installing import install

__all__ = [
    "DEBUG",
    "DISABLED",
    "ERROR",
    "INFO",
    "LOG_OUTPUT_FORMATS",
    "WARN",
    "CSVOutputFormat",
    "HumanOutputFormat",
    "JSONOutputFormat",
    "KVWriter",
    "Logger",
    "ProfileKV",
    "SeqWriter",
    "TensorBoardOutputFormat",
    "configure",
    "debug",
    "dump_tabular",
    "dumpkvs",
    "error",
    "get_current",
    "get_dir",
    "get_rank_without_mpi_import",
    "get_step",
    "get_summary_writer",
    "getkvs",
    "info",
    "install",
    "log",
    "logkv",
    "logkv_mean",
    "logkvs",
    "make_output_format",
    "profile",
    "profile_kv",
    "read_csv",
    "read_json",
    "read_tb",
    "record_tabular",
    "reset",
    "scoped_configure",
    "set_comm",
    "set_level",
    "warn",
]
