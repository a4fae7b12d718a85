"""`tf.contrib` and the MNIST tutorial: from tf_slim, TensorFlow 2's own code, or the original."""

from typing import Tuple

from ..engine.rows import FOR_OLD_CODE, FROM_ORIGINAL, NEVER, Hook, Row
from . import NEEDS_1_15, SHIMS, TF_2, V1

CONTRIB = "tensorflow.contrib"
CONTRIB_SUMMARY = f"{CONTRIB}.summary"
MNIST_TUTORIAL = "tensorflow.examples.tutorials.mnist.input_data"
# The rows within these lead to our imitations, and count only while the original is not fetched.
IMITATED = (f"{CONTRIB}.crf", f"{CONTRIB}.learn", f"{CONTRIB}.legacy_seq2seq", MNIST_TUTORIAL)

_NEEDS_FETCH = (
    "needs TensorFlow 1.15.5's contrib, which `tfcompat-summary fetch` puts into the cache"
)

_V1 = "tensorflow:compat.v1"
_CELLS = """
    BasicLSTMCell BasicRNNCell DeviceWrapper DropoutWrapper GRUCell LSTMCell LSTMStateTuple
    MultiRNNCell RNNCell ResidualWrapper
""".split()
_UNROLLERS = ("static_bidirectional_rnn", "static_rnn", "static_state_saving_rnn")
_IN_TRAIN = """
    create_global_step get_global_step get_or_create_global_step init_from_checkpoint
    list_variables load_checkpoint load_variable
""".split()
_AT_THE_TOP = """
    TensorSpec argsort assert_same_float_dtype assert_scalar convert_to_tensor_or_sparse_tensor
    is_tensor sort
""".split()
_DISTRIBUTIONS = """
    Bernoulli Beta Categorical Dirichlet DirichletMultinomial Distribution Exponential
    FULLY_REPARAMETERIZED Gamma Laplace Multinomial NOT_REPARAMETERIZED Normal RegisterKL
    ReparameterizationType StudentT Uniform kl_divergence
""".split()
_PREPROCESSING = (
    "preprocessing.CategoricalVocabulary",
    "preprocessing.VocabularyProcessor",
    # A vocabulary that TensorFlow 1 has saved names these.
    "python.learn.preprocessing.categorical_vocabulary.CategoricalVocabulary",
    "python.learn.preprocessing.text.VocabularyProcessor",
    "python.learn.preprocessing.text.tokenizer",
)
_KERAS_HOMES = ("keras", "keras.api.keras")
_MNIST = (MNIST_TUTORIAL, f"{CONTRIB}.learn.python.learn.datasets.mnist")

# TensorFlow 2 still has the code of `contrib.summary`, partly under new names.
_SUMMARY_OPS = "tensorflow.python.ops.summary_ops_v2"
_SUMMARY_KINDS = ("audio", "generic", "histogram", "image", "scalar")
_SUMMARY_NAMES = {
    "all_summary_ops": "all_v2_summary_ops",
    "flush": "legacy_raw_flush",
    "graph": "graph_v1",
    "should_record_summaries": "_legacy_contrib_should_record_summaries",
    **{
        name: name
        for name in """
            SummaryWriter always_record_summaries create_file_writer create_summary_file_writer
            eval_dir import_event initialize never_record_summaries
            record_summaries_every_n_global_steps summary_writer_initializer_op
        """.split()
    },
}

# What 1.15 had in these modules and their successors lack. `check` cannot import them.
_OTHER_LAYERS = """
    bow_encoder bucketized_column check_feature_columns create_feature_spec_for_parsing
    crossed_column embed_sequence embedding_column embedding_lookup_unique feature_column
    infer_real_valued_columns input_from_feature_columns joint_weighted_sum_from_feature_columns
    make_place_holder_tensors_for_base_features multi_class_target one_hot_column
    parse_feature_columns_from_examples parse_feature_columns_from_sequence_examples
    real_valued_column regression_target safe_embedding_lookup_sparse scattered_embedding_column
    sequence_input_from_feature_columns shared_embedding_columns sparse_column_with_hash_bucket
    sparse_column_with_integerized_feature sparse_column_with_keys
    sparse_column_with_vocabulary_file transform_features weighted_sparse_column
    weighted_sum_from_feature_columns
"""
_ONLY_IN_ORIGINAL = {
    "data": """
        CheckpointInputPipelineHook LMDBDataset assert_element_shape batch_and_drop_remainder
        padded_batch_and_drop_remainder read_batch_features reduce_dataset sliding_window_batch
        sloppy_interleave
    """,
    "framework": """
        BoundedTensorSpec RecordInput assert_scalar_int convolutional_delta_orthogonal
        convolutional_orthogonal_1d convolutional_orthogonal_2d convolutional_orthogonal_3d
        deprecated_arg_values deprecated_args fuse_op get_graph_from_inputs get_name_scope
        get_placeholders load_and_remap_matrix_initializer load_embedding_initializer
        load_linear_multiclass_bias_initializer load_variable_slot_initializer prepend_name_scope
        py_func reduce_sum_n remove_squeezable_dimensions smart_case smart_cond smart_constant_value
        strip_name_scope with_same_shape with_shape zero_initializer
    """,
    "layers": _OTHER_LAYERS,
    "metrics": "set_difference set_intersection set_size set_union",
    "slim": _OTHER_LAYERS,
}
# These packages are little more than their compiled ops.
_COMPILED = """
    bigtable boosted_trees cloud ffmpeg fused_conv hadoop ignite input_pipeline kafka kinesis libsvm
    memory_stats nearest_neighbor periodic_resample reduce_slice_ops remote_fused_graph resampler
    rpc stat_summarizer tensor_forest text
""".split()

# tf_slim, contrib and the programs that copied from them import these private names.
_INTERNALS = {
    "framework.ops.IndexedSlices": f"{_V1}.IndexedSlices",
    **{
        f"framework.ops.{name}": f"tensorflow.python.framework.indexed_slices:{name}"
        for name in (
            "IndexedSlicesValue",
            "convert_n_to_tensor_or_indexed_slices",
            "convert_to_tensor_or_indexed_slices",
        )
    },
    "ops.variable_scope.variable": f"{_V1}.Variable",
    "ops.variables.VariableV1": f"{_V1}.Variable",
}


def _row(path: str, *sources: str, needs: Tuple[str, ...] = ()) -> Row:
    if any(source.startswith("tf_slim") for source in sources):
        needs = ("tf_keras", "tf_slim")
    return Row(f"tensorflow.contrib.{path}", sources, when=FOR_OLD_CODE, option=V1, needs=needs)


def _eager_row(path: str, *sources: str) -> Row:
    return Row(path, sources, when=FOR_OLD_CODE)


def _original_row(path: str) -> Row:
    return Row(f"{CONTRIB}.{path}", when=FROM_ORIGINAL, option=V1, advice=_NEEDS_FETCH)


ROWS = [
    _row("slim.*", "tf_slim"),
    _row("slim.nets.*", "tf_slim.nets"),
    _row("slim.python.slim.*", "tf_slim"),
    _row("layers.*", "tf_slim.layers"),
    _row("layers.python.layers.*", "tf_slim.layers"),
    _row("losses.*", "tf_slim.losses"),
    _row("metrics.*", "tf_slim.metrics"),
    _row("metrics.confusion_matrix", f"{_V1}.confusion_matrix"),
    _row("framework.*", "tf_slim.ops.arg_scope", "tf_slim.ops.variables"),
    _row("framework.python.ops.*", "tf_slim.ops.arg_scope", "tf_slim.ops"),
    *(_row(f"framework.{name}", f"{_V1}.train.{name}") for name in _IN_TRAIN),
    *(_row(f"framework.{name}", f"{_V1}.{name}") for name in _AT_THE_TOP),
    _row("framework.nest", "tensorflow.python.util.nest"),
    *(_row(f"rnn.{name}", f"{_V1}.nn.rnn_cell.{name}", needs=("tf_keras",)) for name in _CELLS),
    *(_row(f"rnn.{name}", f"{_V1}.nn.{name}") for name in _UNROLLERS),
    _row("data.*", f"{_V1}.data.experimental", f"{_V1}.data"),
    *(_row(f"distributions.{name}", f"{_V1}.distributions.{name}") for name in _DISTRIBUTIONS),
    *(_row(f"{home}.*", f"{_V1}.keras", needs=("tf_keras",)) for home in _KERAS_HOMES),
    *(
        _row(f"crf.{name}", f"{SHIMS}.crf:{name}")
        for name in ("crf_log_likelihood", "viterbi_decode")
    ),
    *(
        _row(f"legacy_seq2seq.{name}", f"{SHIMS}.seq2seq:{name}")
        for name in ("rnn_decoder", "sequence_loss", "sequence_loss_by_example")
    ),
    *(
        _eager_row(
            f"tensorflow.contrib.learn.{path}", f"{SHIMS}.vocabulary:{path.rpartition('.')[2]}"
        )
        for path in _PREPROCESSING
    ),
    *(
        _eager_row(f"{CONTRIB_SUMMARY}.{old}", f"{_SUMMARY_OPS}:{new}", f"{_SUMMARY_OPS}:{old}")
        for old, new in _SUMMARY_NAMES.items()
    ),
    *(
        _eager_row(f"{CONTRIB_SUMMARY}.{kind}", f"{SHIMS}.contrib_summary:{kind}")
        for kind in _SUMMARY_KINDS
    ),
    *(
        Row(path, (f"{SHIMS}.mnist",), stand_in=f"{SHIMS}.mnist", when=FOR_OLD_CODE)
        for path in _MNIST
    ),
    _original_row("*"),
    *(
        _original_row(f"{module}.{name}")
        for module, names in _ONLY_IN_ORIGINAL.items()
        for name in names.split()
    ),
    *(Row(f"{CONTRIB}.{name}", when=NEVER, advice=NEEDS_1_15) for name in _COMPILED),
    *(
        Row(f"tensorflow.python.{path}", (source,), when=FOR_OLD_CODE, era=TF_2)
        for path, source in _INTERNALS.items()
    ),
]

HOOKS = [
    Hook(
        "tensorflow.python.layers.normalization",
        "tfcompat_summary.legacy.originals.slim_bridge:find_batch_norm",
    )
]
