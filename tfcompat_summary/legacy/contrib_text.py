"""The parts of `tf.contrib` for text: vocabularies, CRFs and sequence losses."""

from .catalogue import V1
from .engine.rows import ON_USE, Row

_SEQ2SEQ = f"{__package__}.shims.seq2seq"
_CRF = f"{__package__}.shims.crf"
_VOCABULARY = f"{__package__}.shims.vocabulary"
_PREPROCESSING = (
    "preprocessing.CategoricalVocabulary",
    "preprocessing.VocabularyProcessor",
    # A vocabulary that TensorFlow 1 has saved names these.
    "python.learn.preprocessing.categorical_vocabulary.CategoricalVocabulary",
    "python.learn.preprocessing.text.VocabularyProcessor",
    "python.learn.preprocessing.text.tokenizer",
)

ROWS = [
    *(
        Row(f"tensorflow.contrib.crf.{name}", (f"{_CRF}:{name}",), None, ON_USE, V1)
        for name in ("crf_log_likelihood", "viterbi_decode")
    ),
    *(
        Row(f"tensorflow.contrib.legacy_seq2seq.{name}", (f"{_SEQ2SEQ}:{name}",), None, ON_USE, V1)
        for name in ("rnn_decoder", "sequence_loss", "sequence_loss_by_example")
    ),
    *(
        Row(
            f"tensorflow.contrib.learn.{path}",
            (f"{_VOCABULARY}:{path.rpartition('.')[2]}",),
            when=ON_USE,
        )
        for path in _PREPROCESSING
    ),
]
