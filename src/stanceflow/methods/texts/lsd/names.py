"""Which names of targets are one node, and which are no target at all (3.3)."""

from collections.abc import Iterable

from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from stanceflow.phrases import commonest_spellings, words_of

MAX_WORDS = 8  # The prompt asks for three.
_ARTICLES = {"a", "an", "the"}
_EMPTY_WORDS = ENGLISH_STOP_WORDS | {"target", "stance", "user", "s", "t", "n"}


def tidy(name: str) -> str:
    """On one line, without the quotes, emphasis or # that stand around it."""
    printable = "".join(letter if letter.isprintable() else " " for letter in name)
    return " ".join(printable.split()).strip("\"'“”‘’*`#@<>[] ")


def node_key(name: str) -> str:
    """What "The Paris Agreement" and "#parisagreement" have in common."""
    words = words_of(name)
    return "".join(words[len(words) > 1 and words[0] in _ARTICLES :]) or name


def is_meaningful(name: str) -> bool:
    """A stop word in capitals, such as US or WHO, is taken to be an abbreviation."""
    words = words_of(name)
    if not words or len(node_key(name)) < 2 or len(words) > MAX_WORDS:
        return False
    abbreviation = name.isupper() and len(name) <= 3
    return abbreviation or not all(word in _EMPTY_WORDS or word.isdigit() for word in words)


def node_names(names: Iterable[str]) -> dict[str, str]:
    """By each key, its commonest spelling."""
    spellings = commonest_spellings(filter(None, names), node_key)
    return {node_key(name): name for name in spellings.values()}
