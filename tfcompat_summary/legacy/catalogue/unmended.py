"""What stops old programs, is not mended by the patch, and shows in no missing name.

Only `check` reads this.
"""

from typing import NamedTuple, Tuple

from .gym import OLD_STEP


class Break(NamedTuple):
    user_of: str
    """It holds only in a program that uses this name, or one within it."""
    since: Tuple[int, ...]
    """The release of that library which made the change; empty if it is older than any cell."""
    word: str
    """An attribute that the failing statement looks up."""
    pattern: str
    """A regular expression for the failing line."""
    problem: str
    requirement: str = ""
    """An older release that runs beside today's libraries."""
    distribution: str = ""
    """Whose release `since` is, if not that library's: "python" for a module of Python's own."""


RENAMED_BEFORE_1_0 = {
    f"tf.{old}": f"tf.{new}"
    for old, _, new in (
        pair.partition(":")
        for pair in """
            batch_matmul:matmul complex_abs:abs inv:reciprocal list_diff:setdiff1d mul:multiply
            neg:negative nn.seq2seq:contrib.legacy_seq2seq pack:stack select:where sub:subtract
            unpack:unstack
        """.split()
    )
}

_COMPILED_OPS = {
    "framework": ["zero_initializer"],
    "image": """
        adjust_hsv_in_yiq bipartite_match connected_components random_hsv_in_yiq
        single_image_random_dot_stereograms
    """.split(),
}
OLDER_GYM = "gym<0.26"
_ARGUMENT = r"[\w.\[\]]+"


def _gym(word: str, pattern: str, problem: str) -> Break:
    return Break("gym.make", (0, 26), word, pattern, f"since gym 0.26, {problem}", OLDER_GYM)


def _method(library: str, since: Tuple[int, ...], word: str, after: str = r"\(") -> Break:
    problem = f".{word} is gone from {library} {'.'.join(map(str, since))}"
    return Break(library, since, word, rf"\.{word}{after}", problem)


def _order(word: str, pattern: str, problem: str) -> Break:
    return Break("tensorflow", (), word, pattern, f"since TensorFlow 1.0, {problem}")


BREAKS = [
    _gym("step", OLD_STEP, "step() returns five values"),
    _gym("seed", r"env\w*\.seed\(", "an environment has no seed()"),
    Break(
        "gym.make",
        (0, 21),
        "make",
        r"(FrozenLake(8x8)?-v0|Pendulum-v0|Taxi-v2)\b",
        "gym no longer has this version of the environment",
    ),
    Break("gensim", (4, 0), "Word2Vec", r"\b(size|iter)\s*=", "gensim 4 has another Word2Vec"),
    _method("h5py", (3, 0), "value", r"""(?<=['"]\]\.value)\b"""),
    _method("networkx", (2, 4), "node", r"\["),
    _method("networkx", (2, 0), "nodes_iter"),
    _method("networkx", (2, 0), "edges_iter"),
    _method("pandas", (1, 0), "as_matrix"),
    _method("pandas", (1, 0), "get_values"),
    _method("pandas", (1, 0), "ix", r"\["),
    Break(
        "matplotlib", (3, 1), "hist", r"\bnormed\s*=", "hist(normed=) is gone from matplotlib 3.1"
    ),
    # This tokenizer was copied into most programs for the bAbI tasks.
    Break(
        "re.split",
        (3, 7),
        "split",
        r"\(\\+W\+\)\?['\"]",
        "since Python 3.7, this pattern splits between all letters, unless its ? is taken out",
        distribution="python",
    ),
    _order("concat", r"\btf\.concat\(\s*-?\d+\s*,", "concat takes the axis last"),
    _order("split", r"\btf\.split\(\s*\d+\s*,", "split takes the value first, and the axis last"),
    *(
        _order(word, rf"\.{word}\(\s*{_ARGUMENT}\s*,\s*{_ARGUMENT}\s*\)", f"{word} takes keywords")
        for word in (
            "softmax_cross_entropy_with_logits",
            "sparse_softmax_cross_entropy_with_logits",
        )
    ),
    *(
        Break(
            f"tensorflow.contrib.{module}",
            (2, 0),
            word,
            rf"\.{word}\(",
            f"tf.contrib.{module}.{word} is a compiled op of TensorFlow 1",
        )
        for module, words in _COMPILED_OPS.items()
        for word in words
    ),
]
