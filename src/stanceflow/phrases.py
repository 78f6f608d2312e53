"""Find labelled phrases in a short text, such as a flair or a model's answer."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable

_NEGATIONS = {"ex", "former", "formerly", "non", "not", "anti", "never", "neither", "nor", "t"}
_ARTICLES = {"a", "an", "the"}


def words_of(text: str) -> list[str]:
    """Lower-case words, and each emoji as a word of its own."""
    text = unicodedata.normalize("NFKC", text).casefold().replace("&", " and ")
    found = re.findall(r"[^\W_]+|[^\w\s]", text)
    return [word for word in found if word[0].isalnum() or unicodedata.category(word) == "So"]


def spelling(phrase: str) -> str:
    """What "Pro-Choice", "pro choice" and "prochoice" have in common."""
    return "".join(words_of(phrase))


def commonest_spellings(names: Iterable[str], plain: Callable[[str], str]) -> dict[str, str]:
    """For each name, the commonest of those with the same `plain` form; the first if tied."""
    ranked, commonest = [name for name, _ in Counter(names).most_common()], dict[str, str]()
    return {name: commonest.setdefault(plain(name), name) for name in ranked}


class Phrases:
    """Whole words match, in any case and with or without the spaces and hyphens between them.

    A longer phrase beats one inside it, so "Non-Trump Supporter" is not also "Trump Supporter".
    A phrase after a negation, as in "ex-Christian" or "isn't a Christian", does not count.
    """

    def __init__(self, pairs: Iterable[tuple[str, str]]) -> None:
        self._labels = {spelling(phrase): label for phrase, label in pairs}
        self._longest = max(map(len, self._labels), default=0)

    def exactly(self, text: str) -> str | None:
        """The label of the phrase that is all of `text`."""
        return self._labels.get(spelling(text))

    def labels_in(self, text: str) -> set[str]:
        words, found, covered = words_of(text), set(), 0
        for start in range(len(words)):
            label, end = self._longest_from(words, start)
            if label is not None and end > covered:
                covered = end
                before = [
                    word for word in words[max(0, start - 2) : start] if word not in _ARTICLES
                ]
                if not _NEGATIONS.intersection(before[-1:]):
                    found.add(label)
        return found

    def _longest_from(self, words: list[str], start: int) -> tuple[str | None, int]:
        best: tuple[str | None, int] = (None, start)
        joined = ""
        for end in range(start, len(words)):
            joined += words[end]
            if len(joined) > self._longest:
                break
            if joined in self._labels:
                best = self._labels[joined], end + 1
        return best
