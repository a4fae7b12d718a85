"""`VocabularyProcessor` of `tf.contrib.learn`, which turns texts into rows of word numbers.

The private names are those of TensorFlow 1, because programs read them and saved files hold them.
"""

import collections
import itertools
import pickle
import re
from typing import Any, Callable, Dict, Iterable, Iterator, List, Optional

from ...pickles import pickled_as
from ...values import Array

_ACRONYM = r"[A-Z]{2,}(?![a-z])"
_CAMEL_CASE_PART = r"[A-Z][a-z]+(?=[A-Z])"
_WORD = r"[\w'-]+"
_TOKEN = re.compile("|".join((_ACRONYM, _CAMEL_CASE_PART, _WORD)))
_UNKNOWN = 0


@pickled_as("stand_ins.tensorflow")
def tokenizer(iterator: Iterable[str]) -> Iterator[List[str]]:
    return (_TOKEN.findall(text) for text in iterator)


@pickled_as("stand_ins.tensorflow")
class CategoricalVocabulary:
    """Numbers words from 1 in the order in which they come. Once frozen, a new word is 0."""

    def __init__(self, unknown_token: str = "<UNK>", support_reverse: bool = True) -> None:
        self._unknown_token = unknown_token
        self._freeze = False
        self._freq: Dict[str, int] = collections.Counter()
        self._renumber([])

    def _renumber(self, words: Iterable[str]) -> None:
        self._reverse_mapping = [self._unknown_token, *words]
        self._mapping = {word: number for number, word in enumerate(self._reverse_mapping)}

    def __len__(self) -> int:
        return len(self._mapping)

    def freeze(self, freeze: bool = True) -> None:
        self._freeze = freeze

    def get(self, category: str) -> int:
        if category not in self._mapping and not self._freeze:
            self._mapping[category] = len(self._mapping)
            self._reverse_mapping.append(category)
        return self._mapping.get(category, _UNKNOWN)

    def add(self, category: str, count: int = 1) -> None:
        if self.get(category) != _UNKNOWN:
            self._freq[category] += count

    def trim(self, min_frequency: int, max_frequency: int = -1) -> None:
        """Keep the words whose count lies between the two, and number the commonest first."""
        limit = max_frequency if max_frequency > 0 else float("inf")
        kept = {word: n for word, n in self._freq.items() if min_frequency < n < limit}
        self._freq = collections.Counter(kept)
        self._renumber(sorted(kept, key=lambda word: (-kept[word], word)))

    def reverse(self, class_id: int) -> str:
        return self._reverse_mapping[class_id]


@pickled_as("stand_ins.tensorflow")
class VocabularyProcessor:
    def __init__(
        self,
        max_document_length: int,
        min_frequency: int = 0,
        vocabulary: Optional[CategoricalVocabulary] = None,
        tokenizer_fn: Optional[Callable[[Iterable[str]], Iterable[Iterable[str]]]] = None,
    ) -> None:
        self.max_document_length = max_document_length
        self.min_frequency = min_frequency
        self.vocabulary_ = vocabulary or CategoricalVocabulary()
        self._tokenizer = tokenizer_fn or tokenizer

    def fit(self, raw_documents: Iterable[str], unused_y: Any = None) -> "VocabularyProcessor":
        """Learn the words of these texts. From then on, any other word is unknown."""
        words = itertools.chain.from_iterable(self._tokenizer(raw_documents))
        _learn(self.vocabulary_, words, drop_up_to=self.min_frequency)
        return self

    def fit_transform(self, raw_documents: Iterable[str], unused_y: Any = None) -> Iterator[Array]:
        return self.fit(raw_documents).transform(raw_documents)

    def transform(self, raw_documents: Iterable[str]) -> Iterator[Array]:
        """A row for each text, cut or filled with zeros to `max_document_length`."""
        import numpy as np

        length = self.max_document_length
        for words in self._tokenizer(raw_documents):
            numbers = [self.vocabulary_.get(word) for word in itertools.islice(words, length)]
            yield np.array(numbers + [_UNKNOWN] * (length - len(numbers)), np.int64)

    def reverse(self, documents: Iterable[Iterable[int]]) -> Iterator[str]:
        return (" ".join(map(self.vocabulary_.reverse, row)) for row in documents)

    def save(self, filename: str) -> None:
        with open(filename, "wb") as file:
            pickle.dump(self, file)

    @classmethod
    def restore(cls, filename: str) -> Any:
        with open(filename, "rb") as file:
            return pickle.load(file)


def _learn(vocabulary: CategoricalVocabulary, words: Iterable[str], drop_up_to: int) -> None:
    """Add the words, drop those that come at most `drop_up_to` times, and admit no more."""
    # A Counter keeps the order of first appearance, which gives the words their numbers.
    for word, count in collections.Counter(words).items():
        vocabulary.add(word, count)
    # Trimming also renumbers by frequency, so it is left out where it would drop nothing.
    if drop_up_to > 0:
        vocabulary.trim(drop_up_to)
    vocabulary.freeze()
