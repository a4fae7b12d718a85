"""The names that only `tf.compat.v1` has, and that come back with graph mode.

They are listed so that `check` and `run` can recognise them without importing TensorFlow. A test
holds the lists to the real `tf.compat.v1`.
"""

from typing import Tuple

from ..engine.rows import BY_OPTION, Hook, Row
from . import KERAS_2, NEEDS_V1, NOT_V1, SHIMS, TF_2, V1

_NAMES = {
    "tensorflow": """
        AUTO_REUSE CXX11_ABI_FLAG CXX_VERSION ConditionalAccumulator ConditionalAccumulatorBase
        Dimension FIFOQueue FixedLenFeature FixedLenSequenceFeature FixedLengthRecordReader
        GRAPH_DEF_VERSION GRAPH_DEF_VERSION_MIN_CONSUMER GRAPH_DEF_VERSION_MIN_PRODUCER GraphKeys
        IdentityReader InteractiveSession LMDBReader MONOLITHIC_BUILD NameAttrList NoGradient
        NotDifferentiable PaddingFIFOQueue Print PriorityQueue QUANTIZED_DTYPES QueueBase
        RandomShuffleQueue ReaderBase Session SparseConditionalAccumulator SparseFeature
        SparseTensorValue TFRecordReader TensorInfo TextLineReader VarLenFeature VariableScope
        WholeFileReader accumulate_n add_check_numerics_ops add_to_collection add_to_collections
        all_variables angle arg_max arg_min assert_greater_equal assert_integer assert_less_equal
        assert_near assert_negative assert_non_negative assert_non_positive assert_none_equal
        assert_positive assert_proper_iterable assert_rank_at_least assert_rank_in
        assert_same_float_dtype assert_scalar assert_type assert_variables_initialized assign
        assign_add assign_sub batch_gather batch_scatter_update batch_to_space_nd betainc bincount
        ceil check_numerics cholesky cholesky_solve clip_by_average_norm colocate_with
        confusion_matrix conj container control_flow_v2_enabled convert_to_tensor_or_indexed_slices
        convert_to_tensor_or_sparse_tensor count_nonzero count_up_to create_partitioned_variables
        cross cumprod decode_base64 decode_compressed decode_csv decode_json_example decode_raw
        delete_session_tensor depth_to_space dequantize deserialize_many_sparse diag diag_part
        digamma dimension_at_index dimension_value disable_control_flow_v2 disable_eager_execution
        disable_resource_variables disable_tensor_equality disable_v2_behavior
        disable_v2_tensorshape distributions div div_no_nan enable_control_flow_v2
        enable_eager_execution enable_resource_variables enable_tensor_equality enable_v2_behavior
        enable_v2_tensorshape encode_base64 erf erfc executing_eagerly_outside_functions expm1
        extract_image_patches fake_quant_with_min_max_args fake_quant_with_min_max_args_gradient
        fake_quant_with_min_max_vars fake_quant_with_min_max_vars_gradient
        fake_quant_with_min_max_vars_per_channel fake_quant_with_min_max_vars_per_channel_gradient
        fft fft2d fft3d fixed_size_partitioner floor_div floordiv floormod get_collection
        get_collection_ref get_default_graph get_default_session get_local_variable get_seed
        get_session_handle get_session_tensor get_variable get_variable_scope global_norm
        global_variables global_variables_initializer glorot_normal_initializer
        glorot_uniform_initializer ifft ifft2d ifft3d igamma igammac imag initialize_all_tables
        initialize_all_variables initialize_local_variables initialize_variables invert_permutation
        is_finite is_inf is_nan is_non_decreasing is_numeric_tensor is_strictly_increasing
        is_variable_initialized lbeta lgamma lin_space load_file_system_library local_variables
        local_variables_initializer log log1p log_sigmoid logical_xor make_template manip
        matching_files matrix_band_part matrix_determinant matrix_diag matrix_diag_part
        matrix_inverse matrix_set_diag matrix_solve matrix_solve_ls matrix_transpose
        matrix_triangular_solve min_max_variable_partitioner mixed_precision mod model_variables
        moving_average_variables multinomial no_regularizer op_scope orthogonal_initializer
        parse_example parse_single_example parse_single_sequence_example parse_tensor placeholder
        placeholder_with_default polygamma py_func qr quantize quantize_v2 quantized_concat
        random_crop random_gamma random_normal random_poisson random_shuffle random_uniform
        read_file real reciprocal reduce_join regex_replace report_uninitialized_variables
        reset_default_graph resource_variables_enabled reverse_v2 rint rsqrt scatter_add scatter_div
        scatter_max scatter_min scatter_mul scatter_nd_add scatter_nd_sub scatter_nd_update
        scatter_sub scatter_update segment_max segment_mean segment_min segment_prod segment_sum
        self_adjoint_eig self_adjoint_eigvals serialize_many_sparse serialize_sparse
        serialize_tensor setdiff1d space_to_depth sparse_add sparse_concat sparse_fill_empty_rows
        sparse_mask sparse_matmul sparse_maximum sparse_merge sparse_minimum sparse_placeholder
        sparse_reduce_max sparse_reduce_max_sparse sparse_reduce_sum sparse_reduce_sum_sparse
        sparse_reorder sparse_reset_shape sparse_reshape sparse_retain sparse_segment_mean
        sparse_segment_sqrt_n sparse_segment_sum sparse_slice sparse_softmax sparse_split
        sparse_tensor_dense_matmul sparse_tensor_to_dense sparse_to_dense sparse_to_indicator
        sparse_transpose spectral squared_difference string_join string_split string_strip
        string_to_hash_bucket string_to_hash_bucket_fast string_to_hash_bucket_strong
        string_to_number substr svd tables_initializer tensor_scatter_add tensor_scatter_sub
        tensor_scatter_update to_bfloat16 to_complex128 to_complex64 to_double to_float to_int32
        to_int64 trace trainable_variables truncated_normal truncated_normal_initializer
        uniform_unit_scaling_initializer unsorted_segment_max unsorted_segment_mean
        unsorted_segment_min unsorted_segment_prod unsorted_segment_sqrt_n unsorted_segment_sum
        user_ops variable_axis_size_partitioner variable_op_scope variable_scope
        variables_initializer variance_scaling_initializer verify_tensor_all_finite where_v2
        wrap_function write_file zeta
    """,
    "tensorflow.data": """
        get_output_classes get_output_shapes get_output_types make_initializable_iterator
        make_one_shot_iterator
    """,
    "tensorflow.data.experimental": """
        DatasetStructure OptionalStructure RaggedTensorStructure SparseTensorStructure Structure
        TensorArrayStructure TensorStructure map_and_batch_with_legacy_function
    """,
    "tensorflow.debugging": "is_finite is_inf is_nan is_non_decreasing is_strictly_increasing",
    "tensorflow.distribute": "get_loss_reduction",
    "tensorflow.dtypes": "as_string",
    "tensorflow.errors": """
        error_code_from_exception_type exception_type_from_error_code
        raise_exception_on_not_ok_status
    """,
    "tensorflow.experimental": "output_all_intermediates",
    "tensorflow.feature_column": "input_layer linear_model shared_embedding_columns",
    "tensorflow.graph_util": """
        convert_variables_to_constants extract_sub_graph must_run_on_cpu remove_training_nodes
        tensor_shape_from_node_def_name
    """,
    "tensorflow.image": """
        extract_image_patches resize_area resize_bicubic resize_bilinear
        resize_image_with_crop_or_pad resize_image_with_pad resize_images resize_nearest_neighbor
        transpose_image
    """,
    "tensorflow.initializers": """
        global_variables local_variables tables_initializer uniform_unit_scaling variables
    """,
    "tensorflow.io": """
        PaddingFIFOQueue PriorityQueue QueueBase RandomShuffleQueue TFRecordCompressionType
    """,
    "tensorflow.linalg": "transpose",
    "tensorflow.lite": "OpHint TocoConverter constants toco_convert",
    "tensorflow.lite.experimental": "convert_op_hints_to_stubs",
    "tensorflow.losses": """
        absolute_difference add_loss compute_weighted_loss cosine_distance get_losses
        get_regularization_loss get_regularization_losses get_total_loss hinge_loss huber_loss
        log_loss mean_pairwise_squared_error mean_squared_error sigmoid_cross_entropy
        softmax_cross_entropy sparse_softmax_cross_entropy
    """,
    "tensorflow.metrics": """
        accuracy auc average_precision_at_k false_negatives false_negatives_at_thresholds
        false_positives false_positives_at_thresholds mean mean_absolute_error mean_cosine_distance
        mean_iou mean_per_class_accuracy mean_relative_error mean_squared_error mean_tensor
        percentage_below precision precision_at_k precision_at_thresholds precision_at_top_k recall
        recall_at_k recall_at_thresholds recall_at_top_k root_mean_squared_error
        sensitivity_at_specificity sparse_average_precision_at_k sparse_precision_at_k
        specificity_at_sensitivity true_negatives true_negatives_at_thresholds true_positives
        true_positives_at_thresholds
    """,
    "tensorflow.nn": """
        avg_pool_v2 bidirectional_dynamic_rnn conv2d_backprop_filter conv2d_backprop_input
        conv3d_backprop_filter conv3d_backprop_filter_v2 ctc_beam_search_decoder_v2 ctc_loss_v2
        depthwise_conv2d_native depthwise_conv2d_native_backprop_filter
        depthwise_conv2d_native_backprop_input dynamic_rnn fused_batch_norm
        log_uniform_candidate_sampler max_pool_v2 quantized_avg_pool quantized_conv2d
        quantized_max_pool quantized_relu_x raw_rnn relu_layer softmax_cross_entropy_with_logits_v2
        static_bidirectional_rnn static_rnn static_state_saving_rnn uniform_candidate_sampler
        xw_plus_b
    """,
    "tensorflow.profiler": """
        AdviceProto GraphNodeProto MultiGraphNodeProto OpLogProto ProfileOptionBuilder Profiler
        advise profile write_op_log
    """,
    "tensorflow.ragged": "RaggedTensorValue constant_value placeholder",
    "tensorflow.random": "get_seed multinomial stateless_multinomial",
    "tensorflow.saved_model": """
        Builder LEGACY_INIT_OP_KEY MAIN_OP_KEY build_signature_def build_tensor_info builder
        classification_signature_def constants get_tensor_from_tensor_info is_valid_signature
        load_v2 loader main_op main_op_with_restore maybe_saved_model_directory
        predict_signature_def regression_signature_def signature_constants signature_def_utils
        simple_save tag_constants utils
    """,
    "tensorflow.saved_model.experimental": "save",
    "tensorflow.sets": "set_difference set_intersection set_size set_union",
    "tensorflow.sparse": """
        SparseConditionalAccumulator matmul merge placeholder reduce_max_sparse reduce_sum_sparse
    """,
    "tensorflow.summary": "all_v2_summary_ops get_summary_description initialize",
    "tensorflow.test": """
        StubOutForTesting compute_gradient_error get_temp_dir mock test_src_dir_path
    """,
    "tensorflow.tpu": """
        CrossShardOptimizer PaddingSpec batch_parallel bfloat16_scope core cross_replica_sum
        initialize_system outside_compilation replicate rewrite shard shutdown_system
    """,
    "tensorflow.tpu.experimental": "embedding_column shared_embedding_columns",
    "tensorflow.train": """
        AdadeltaOptimizer AdagradDAOptimizer AdagradOptimizer AdamOptimizer CheckpointSaverHook
        CheckpointSaverListener ChiefSessionCreator FeedFnHook FinalOpsHook FtrlOptimizer
        GlobalStepWaiterHook GradientDescentOptimizer LoggingTensorHook LooperThread
        MomentumOptimizer MonitoredSession MonitoredTrainingSession NanLossDuringTrainingError
        NanTensorHook Optimizer ProfilerHook ProximalAdagradOptimizer
        ProximalGradientDescentOptimizer QueueRunner RMSPropOptimizer Saver SaverDef Scaffold
        SecondOrStepTimer Server SessionCreator SessionManager SessionRunArgs SessionRunContext
        SessionRunHook SessionRunValues SingularMonitoredSession StepCounterHook StopAtStepHook
        SummarySaverHook Supervisor SyncReplicasOptimizer VocabInfo WorkerSessionCreator
        add_queue_runner assert_global_step basic_train_loop batch batch_join checkpoint_exists
        cosine_decay cosine_decay_restarts create_global_step do_quantize_training_on_graphdef
        exponential_decay export_meta_graph generate_checkpoint_state_proto get_checkpoint_mtimes
        get_global_step get_or_create_global_step global_step import_meta_graph init_from_checkpoint
        input_producer inverse_time_decay limit_epochs linear_cosine_decay match_filenames_once
        maybe_batch maybe_batch_join maybe_shuffle_batch maybe_shuffle_batch_join natural_exp_decay
        noisy_linear_cosine_decay piecewise_constant piecewise_constant_decay polynomial_decay
        queue_runner range_input_producer remove_checkpoint replica_device_setter sdca_fprint
        sdca_optimizer sdca_shrink_l1 shuffle_batch shuffle_batch_join slice_input_producer
        start_queue_runners string_input_producer update_checkpoint_state warm_start write_graph
    """,
    "tensorflow.train.experimental": "MixedPrecisionLossScaleOptimizer",
}
# These are made of Keras 2's layers.
_LAYERS = ("layers", "nn.rnn_cell")
# Some TensorFlow 2 had these too, so they do not show that a program is for graphs.
_ALSO_IN_TF2 = {
    "losses.mean_squared_error": KERAS_2,
    "metrics.mean_absolute_error": KERAS_2,
    "metrics.mean_squared_error": KERAS_2,
    "mixed_precision": None,
}
# Both versions have these functions, but only the first has these arguments.
_REDUCTIONS = ("all", "any", "logsumexp", "max", "mean", "min", "prod", "sum")
_OLD_ARGUMENTS = (
    *(
        f"reduce_{name}({word}=)"
        for name in _REDUCTIONS
        for word in ("keep_dims", "reduction_indices")
    ),
    *("argmax(dimension=)", "expand_dims(dim=)", "squeeze(squeeze_dims=)"),
    *("nn.conv2d(filter=)", "nn.dropout(keep_prob=)", "nn.max_pool(value=)"),
)
# These work only in eager mode, or came with TensorFlow 2.
_TF2_NAMES = "GradientTape function random.set_seed summary.create_file_writer".split()


def _row(path: str, needs: Tuple[str, ...] = ()) -> Row:
    source = path.replace("tensorflow.", "tensorflow:compat.v1.")
    row = Row(path, (source,), when=BY_OPTION, option=V1, needs=needs, advice=NEEDS_V1)
    name = path.partition(".")[2]
    return row._replace(option=_ALSO_IN_TF2[name], era=TF_2) if name in _ALSO_IN_TF2 else row


ROWS = [
    *(_row(f"{module}.{name}") for module, names in _NAMES.items() for name in names.split()),
    *(_row(f"tensorflow.{name}", needs=("tf_keras",)) for name in _LAYERS),
]

SIGNS = {
    **{f"tensorflow.{call}": V1 for call in _OLD_ARGUMENTS},
    **{f"tensorflow.compat.v1.{name}": KERAS_2 for name in _LAYERS},
    **{f"tensorflow.{name}": NOT_V1 for name in _TF2_NAMES},
    ".numpy()": NOT_V1,
}

HOOKS = [Hook("tensorflow", f"{SHIMS}.v1_mode:watch_graphs")]
