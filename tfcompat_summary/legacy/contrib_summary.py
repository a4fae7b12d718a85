"""`tf.contrib.summary`. TensorFlow 2 still has its code, partly under new names."""

from ..patching.rows import Row

_OLD, _OPS = "tensorflow.contrib.summary", "tensorflow.python.ops.summary_ops_v2"
_NAMES = """
    SummaryWriter all_summary_ops always_record_summaries audio create_file_writer
    create_summary_file_writer eval_dir flush generic graph histogram image import_event initialize
    never_record_summaries record_summaries_every_n_global_steps scalar should_record_summaries
    summary_writer_initializer_op
""".split()
_NEW_NAMES = {
    "all_summary_ops": "all_v2_summary_ops",
    "flush": "legacy_raw_flush",
    "graph": "graph_v1",
    "should_record_summaries": "_legacy_contrib_should_record_summaries",
}

ROWS = [
    Row(f"{_OLD}.{old}", (f"{_OPS}:{_NEW_NAMES.get(old, old)}", f"{_OPS}:{old}")) for old in _NAMES
]
