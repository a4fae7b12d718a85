"""The traces in source code that tell which Keras a program was written for.

A sign of Keras 2 is something that raises, or is ignored, on Keras 3. What is merely old-fashioned
does not count, because a program that works must be left alone.
"""

from typing import Dict, Iterable, Sequence

from . import KERAS_2, KERAS_3, NOT_KERAS_2_2, V1
from .keras import OPTIMIZERS

# Further things that a sign can speak for.
OLD_KEY = "old metric key"  # Up to Keras 2.2 and TensorFlow 1, "accuracy" was logged as "acc".
ASKS_FOR_ACCURACY = "asks for accuracy"
NAMES_ACC = "names a metric acc"  # Every Keras then logs it as "acc".
READS_ACCURACY = "reads accuracy"  # It may be a key of Keras's, or one of the program's own.
DISABLES_EAGER = "disables eager mode"  # Keras 3 cannot run a model then.
NEW_OPTIMIZER = "new optimizer"  # It needs the optimizers that came with TensorFlow 2.11.
STATEFUL = "has a stateful layer"  # Keras 3 has `reset_states` on such a layer, and nowhere else.
FITS_BY_STEPS = "fits by steps"

TF_OP_ON_INPUT = "tensorflow.<op>(keras.Input)"

STANDALONE = ("keras",)
IN_TENSORFLOW = ("tensorflow.keras", "tensorflow.compat.v1.keras", "tensorflow.compat.v2.keras")
# A program that names none of these has no model, and so any Keras will do for it.
MODEL_PARTS = ("Input", "Model", "Sequential", "applications", "layers", "models", "optimizers")

_REMOVED = """
    backend.function backend.in_train_phase backend.learning_phase backend.placeholder
    backend.set_learning_phase callbacks.BaseLogger callbacks.experimental estimator experimental
    layers.AbstractRNNCell layers.CuDNNGRU layers.CuDNNLSTM layers.DenseFeatures
    layers.LocallyConnected1D layers.LocallyConnected2D layers.experimental
    mixed_precision.experimental models.model_from_config models.model_from_yaml
    optimizers.experimental optimizers.legacy utils.GeneratorEnqueuer utils.OrderedEnqueuer
    callbacks.ModelCheckpoint(period=) callbacks.ModelCheckpoint(*.ckpt)
    callbacks.ModelCheckpoint(*.hdf5) layers.BatchNormalization(fused=) regularizers.l1(l=)
    regularizers.l2(l=) utils.to_categorical(dtype=)
""".split()
_REMOVED += [
    f"{module}.mean_{error}_error"
    for module in ("losses", "metrics")
    for error in ("absolute", "absolute_percentage", "squared", "squared_logarithmic")
]
_REMOVED += [
    f"layers.{layer}(batch_input_shape=)"
    for layer in ("Conv1D", "Conv2D", "Dense", "Embedding", "GRU", "LSTM", "SimpleRNN")
]
# Keras 3 keeps these for `tf.keras` alone.
_REMOVED_FROM_STANDALONE = """
    layers.ThresholdedReLU losses.mae losses.mse preprocessing.image.ImageDataGenerator
    preprocessing.sequence.TimeseriesGenerator preprocessing.text
""".split()
_BACKEND_FUNCTIONS = """
    abs argmax batch_dot batch_flatten binary_crossentropy cast categorical_crossentropy clip
    concatenate constant ctc_batch_cost dot equal eval exp expand_dims flatten gather get_value
    gradients int_shape l2_normalize log max maximum mean min minimum ndim one_hot ones_like
    permute_dimensions pow random_normal random_uniform reshape round set_value shape sigmoid
    softmax sqrt square squeeze stack sum tanh tile transpose variable zeros zeros_like
""".split()
_RUNS = ("evaluate", "fit", "predict")
GENERATOR_METHODS = [f".{method}_generator()" for method in _RUNS]
_REMOVED_METHODS = """
    .compile(experimental_run_tf_function=) .compile(sample_weight_mode=) .predict_classes()
    .reset_states() .save_weights(*.ckpt) .save_weights(*.h5) .save_weights(*.hdf5)
    .save_weights(save_format=) save_format='tf'
""".split()
_WORKER_ARGUMENTS = [
    f".{method}({keyword}=)"
    for method in _RUNS
    for keyword in ("max_queue_size", "use_multiprocessing", "workers")
]

_ONLY_IN_KERAS_3 = """
    DTypePolicy KerasTensor Layer Loss Metric Operation StatelessScope Variable
    callbacks.SwapEMAWeights config device distribution layers.GroupQueryAttention layers.Pipeline
    layers.RMSNormalization layers.RandAugment layers.TFSMLayer layers.TorchModuleWrapper
    layers.InputLayer(shape=) layers.LeakyReLU(negative_slope=) losses.CTC losses.Dice ops
    optimizers.Lamb optimizers.LossScaleOptimizer optimizers.Muon quantizers random src.legacy
    src.ops tree utils.PyDataset utils.clear_session version
""".split()

# TensorFlow 1.15's `tf.keras` had these, and Keras 2.2 did not.
_AFTER_KERAS_2_2 = """
    applications.ResNet101 applications.ResNet152 applications.ResNet50V2 applications.resnet
    applications.resnet_v2 callbacks.ModelCheckpoint(save_freq=) layers.AdditiveAttention
    layers.Attention layers.LayerNormalization losses.BinaryCrossentropy
    losses.CategoricalCrossentropy losses.Huber losses.Loss losses.MeanAbsoluteError
    losses.MeanSquaredError losses.SparseCategoricalCrossentropy metrics.AUC metrics.Accuracy
    metrics.BinaryAccuracy metrics.CategoricalAccuracy metrics.Mean metrics.MeanIoU metrics.Metric
    metrics.Precision metrics.Recall metrics.RootMeanSquaredError metrics.SparseCategoricalAccuracy
    mixed_precision optimizers.schedules applications.ResNet101V2 applications.ResNet152V2
    backend.tensorflow_backend.get_graph losses.CategoricalHinge losses.Hinge losses.KLDivergence
    losses.LogCosh losses.MeanAbsolutePercentageError losses.MeanSquaredLogarithmicError
    losses.Poisson losses.SquaredHinge losses.cosine_similarity metrics.BinaryCrossentropy
    metrics.CategoricalCrossentropy metrics.CosineSimilarity metrics.FalseNegatives
    metrics.FalsePositives metrics.MeanAbsoluteError metrics.MeanSquaredError
    metrics.SparseTopKCategoricalAccuracy metrics.TopKCategoricalAccuracy metrics.TrueNegatives
    metrics.TruePositives preprocessing.text.tokenizer_from_json utils.losses_utils
    utils.metrics_utils utils.model_to_dot
""".split()
_AFTER_KERAS_2_2 += [f"optimizers.{name}(learning_rate=)" for name in OPTIMIZERS]
_AFTER_TF_1 = """
    activations.gelu activations.swish applications.EfficientNetB0 applications.efficientnet
    applications.efficientnet_v2 callbacks.BackupAndRestore initializers.GlorotUniform
    initializers.HeNormal layers.Conv1DTranspose layers.GroupNormalization layers.MultiHeadAttention
    layers.Normalization layers.RandomFlip layers.RandomRotation layers.Rescaling layers.Resizing
    layers.StringLookup layers.TextVectorization preprocessing.image_dataset_from_directory
    regularizers.L2 saving src utils.array_to_img utils.image_dataset_from_directory
    utils.img_to_array utils.load_img utils.pad_sequences utils.register_keras_serializable
    utils.set_random_seed utils.text_dataset_from_directory
""".split()
_CAME_AND_WENT = ("layers.experimental", "optimizers.experimental", "optimizers.legacy")

# The optimizers of TensorFlow 2.11 ignore `lr=`, and refuse `decay=`.
_OLD_OPTIMIZERS = [f"{name}({word}=)" for name in OPTIMIZERS for word in ("decay", "lr")]
_NEW_OPTIMIZERS = ["AdamW", "Adafactor", "Lion"]
_NEW_OPTIMIZERS += [
    f"{name}({word}=)" for name in OPTIMIZERS for word in ("use_ema", "weight_decay")
]
_OPTIMIZER_MODULES = (
    *(f"{package}.optimizers" for package in (*STANDALONE, *IN_TENSORFLOW)),
    "tensorflow.optimizers",
)


def _within(
    packages: Sequence[str], names: Iterable[str], meaning: str = KERAS_2
) -> Dict[str, str]:
    return {f"{package}.{name}": meaning for name in names for package in packages}


def _keys(*keys: str) -> Sequence[str]:
    """The ways in which a program reads a metric from Keras by its key."""
    forms = ("history[{!r}]", "logs[{!r}]", "monitor={!r}")
    return [form.format(key) for key in keys for form in forms]


_ANY_KERAS = (*STANDALONE, *IN_TENSORFLOW)
OLD_OPTIMIZER_SIGNS = _within(_OPTIMIZER_MODULES, _OLD_OPTIMIZERS)
LATE_KERAS_2_NAMES = tuple(_within(_ANY_KERAS, _CAME_AND_WENT))
# In 2.2, only `fit_generator` took these arguments.
FIT_WITH_GENERATOR = (*_WORKER_ARGUMENTS, ".fit(steps_per_epoch=)")
_STATEFUL_LAYERS = [f"layers.{name}(stateful=)" for name in ("GRU", "LSTM", "RNN", "SimpleRNN")]
_SESSIONS = ("backend.get_session", "backend.set_session")

SIGNS = {
    **_within(_ANY_KERAS, _REMOVED),
    **_within(STANDALONE, _REMOVED_FROM_STANDALONE),
    **_within(["keras.backend"], _BACKEND_FUNCTIONS),
    **dict.fromkeys([*GENERATOR_METHODS, *_REMOVED_METHODS, *_WORKER_ARGUMENTS], KERAS_2),
    **OLD_OPTIMIZER_SIGNS,
    TF_OP_ON_INPUT: KERAS_2,
    # After `import tensorflow.compat.v1 as tf`, programs still spell `tf.compat.v1`.
    **_within(["tensorflow.compat.v1.compat.v1"], ["layers", "nn.rnn_cell"]),
    **_within(["tensorflow.compat.v1.keras"], _SESSIONS),
    **_within(["keras", "tensorflow.keras"], _SESSIONS, V1),
    **_within(["tensorflow.keras"], ["layers.CuDNNGRU", "layers.CuDNNLSTM"], V1),
    **_within(
        ["tensorflow.compat.v1"], ["disable_eager_execution", "disable_v2_behavior"], DISABLES_EAGER
    ),
    **_within(_ANY_KERAS, _ONLY_IN_KERAS_3, KERAS_3),
    **_within(_OPTIMIZER_MODULES, _NEW_OPTIMIZERS, NEW_OPTIMIZER),
    "['TF_USE_LEGACY_KERAS']": NEW_OPTIMIZER,
    **_within(STANDALONE, _AFTER_KERAS_2_2, NOT_KERAS_2_2),
    **_within(_ANY_KERAS, _AFTER_TF_1, NOT_KERAS_2_2),
    ".fit(steps_per_epoch=)": FITS_BY_STEPS,
    **_within(_ANY_KERAS, _STATEFUL_LAYERS, STATEFUL),
    **dict.fromkeys([*_keys("accuracy"), "'val_accuracy'"], NOT_KERAS_2_2),
    "['accuracy']": READS_ACCURACY,
    **dict.fromkeys(_keys("acc", "val_acc"), OLD_KEY),
    "metrics='accuracy'": ASKS_FOR_ACCURACY,
    **dict.fromkeys(["metrics='acc'", "name='acc'"], NAMES_ACC),
}
