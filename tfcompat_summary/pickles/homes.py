"""The paths that pickles name and that lead to no definition, each with its home today.

A home is a module below the package, or `module:name` if the name has changed too. A path never
leaves this table: when code moves, only its home changes.
"""

from typing import Dict


def _at(home: str, names: str) -> Dict[str, str]:
    return dict.fromkeys(names.split(), home)


_GONE = "pickles.released:Attributes"

_EVENTS_WRITER = _at("legacy.shims.events_writer", "EventsWriter")
_FILE_WRITER = _at("legacy.shims.file_writer", "EventFileWriter FileWriter")
_OLD_FILE_WRITER = {**_FILE_WRITER, "_ReopenableWriter": "legacy.shims.file_writer:EventFileWriter"}
_MESSAGES = _at(
    "legacy.shims.messages",
    """Audio Event HistogramProto Image LogMessage RunMetadata SessionLog SourceMetadata Summary
    SummaryDescription SummaryMetadata TaggedRunMetadata TensorProto TensorShapeProto Value""",
)
_OTHER_WRITERS = _at("legacy.shims.writers", "FileWriter SummaryWriter")
_TENSORBOARD_LOGGER = _at("legacy.shims.tensorboard_logger", "Logger")
_VOCABULARY = _at("legacy.shims.vocabulary", "CategoricalVocabulary VocabularyProcessor tokenizer")

HOMES: Dict[str, Dict[str, str]] = {
    # The public paths of the patch's classes. Unlike `tensorflow`, they need no patch to import.
    "stand_ins": {},
    "stand_ins.tensorboardX": _OTHER_WRITERS,
    "stand_ins.tensorboard_logger": _TENSORBOARD_LOGGER,
    "stand_ins.tensorflow": {**_EVENTS_WRITER, **_FILE_WRITER, **_MESSAGES, **_VOCABULARY},
    # The first release.
    "detect": _at("environment.detect", "Detection"),
    "integrations.acme._keys": {"Keys": _GONE},
    "integrations.tensorforce._spec": {"_Pace": _GONE},
    "legacy.events_writer": _EVENTS_WRITER,
    "legacy.file_writer": _OLD_FILE_WRITER,
    "locks": {"Mark": _GONE},
    "logger.core": {"_Ending": _GONE},
    "logger.formats": _at("logger", "TensorBoardOutputFormat"),
    "logger.functions": _at(
        "logger",
        """ProfileKV debug dumpkvs error get_dir get_step get_summary_writer getkvs info log logkv
        logkv_mean logkvs profile profile_kv set_comm set_level warn""",
    ),
    "processes": {"ProcessLock": _GONE},
    "writer.basics": {"BasicCalls": "pickles.released:State"},
    "writer.ledger": {"Ledger": _GONE},
    "writer.outlet": _at("pickles.released", "Destination"),
    # The second release.
    "legacy.replacements": {},
    "legacy.replacements.events_writer": _EVENTS_WRITER,
    "legacy.replacements.file_writer": _OLD_FILE_WRITER,
    "legacy.replacements.messages": _MESSAGES,
    "legacy.replacements.mnist": _at("legacy.shims.mnist", "DataSet Datasets"),
    "legacy.replacements.tensorboard_logger": _TENSORBOARD_LOGGER,
    "legacy.replacements.vocabulary": _VOCABULARY,
    "legacy.replacements.writers": _OTHER_WRITERS,
    "patching": {},
    "patching.on_use": {"_imported": "pickles.released:module"},
}

# These modules still have a file, which ends in `serve_lost_names(__name__)`.
WITH_A_FILE = {"integrations.tensorforce._spec", "logger.core", "logger.formats"}
