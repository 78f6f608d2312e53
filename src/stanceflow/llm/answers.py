"""Find the label in a reply (B.4.4). Where there is none, or more than one, the answer is None."""

import re
from collections.abc import Mapping, Sequence

from stanceflow.llm.prompts import QUOTED_MARKER, inert
from stanceflow.llm.reply import FIRST_TOKENS, LAST_TOKENS, Reply
from stanceflow.phrases import Phrases, spelling, words_of

_MARKER = re.compile(r"(?i)final[ _]answer[ *_`]*(?::|：|=|-|\bis\b|$)", re.M)
_QUOTATION = re.compile(r'"[^"]*"|“[^”]*”|^\s*>.*')
_LAST_LINES = 5
_ECHO_WORDS = 5


def field(reply: Reply, name: str) -> str:
    """What follows the last "NAME:" that starts a line, on that line or else the next."""
    found = re.findall(rf"(?im)^[-*#.) \d]*{name}[ *]*:[ *]*(?:\n+(?![\w *]+:))?(.*)", reply.text)
    return str(found[-1]).strip() if found else ""


class Extractor:
    """The last FINAL ANSWER decides; without one, the last of five lines that names a class.

    A synonym counts only as a FINAL ANSWER or as the whole reply. In a reply that was cut short,
    only a FINAL ANSWER counts.
    """

    def __init__(self, classes: Sequence[str], synonyms: Mapping[str, Sequence[str]]) -> None:
        own = [(name, name) for name in classes]
        self._names = Phrases(own)
        others = [(word, name) for name, words in synonyms.items() for word in words]
        self._synonyms = Phrases([*others, *own])
        self._classes, self._words = list(classes), [(spelling(w), c) for w, c in [*others, *own]]

    def probabilities(self, reply: Reply, label: str) -> list[float]:
        """Return one for each class, from the token that begins the answer.

        If that token was not kept, `label` is certain.
        """
        texts = [token for token, _ in reply.tokens]
        places = range(len(texts))[-LAST_TOKENS:][::-1]
        if self.leading(reply) == label:  # Its reasons may name the class again.
            first = texts[:FIRST_TOKENS]
            places = range(len(first) if reply.text.startswith("".join(first).strip()) else 0)
        for place in places:
            token, likeliest = reply.tokens[place]
            if self._begun(token) == label == self._opening("".join(texts[place:])):
                sums = [
                    sum(odds for other, odds in likeliest.items() if self._begun(other) == name)
                    for name in self._classes
                ]
                if sums[self._classes.index(label)]:
                    return [each / sum(sums) for each in sums]
        return [float(name == label) for name in self._classes]

    def _opening(self, text: str) -> str | None:
        """The class that the text's first whole words name: "a fan" does not begin "against"."""
        found = self._synonyms.find(words_of(text))
        return next((label for label, start, _ in found if start == 0), None)

    def _begun(self, token: str) -> str | None:
        """The one class whose name starts like this; or else, one of whose other words does."""
        start = spelling(token)
        named = {name for name in self._classes if start and spelling(name).startswith(start)}
        found = named or {
            name for word, name in self._words if len(start) > 2 and word.startswith(start)
        }
        return found.pop() if len(found) == 1 else None

    def word(self, answer: object) -> str | None:
        """Return the class that a value of a JSON reply names."""
        return None if answer is None else self._synonyms.exactly(str(answer))

    def leading(self, reply: Reply) -> str | None:
        """Return the class that is the whole first line of a longer reply with no FINAL ANSWER.

        If another class has a line of its own too, those lines are headings, and not an answer.
        """
        first, *others = reply.text.strip().splitlines() or [""]
        if not others or reply.refused or _MARKER.search(reply.text) or _QUOTATION.search(first):
            return None
        label = self._synonyms.exactly(first)
        return label if set(map(self._synonyms.exactly, others)) <= {label, None} else None

    def label(self, reply: Reply, shown: Sequence[str] = ()) -> str | None:
        """`shown` has the users' texts from the prompt, so that an echo of them decides nothing."""
        if reply.refused:
            return None
        *before, answer = _MARKER.split(reply.text)
        if before:
            lines = [line for line in answer.splitlines() if words_of(line)]
            whole = reply.finish != "length" or len(lines) > 1
            return self._stated(lines[0], whole) if lines else None
        if reply.finish == "length":
            return None
        lines = [line for line in answer.splitlines() if line.strip()][-_LAST_LINES:]
        for line in reversed(lines):
            if len(lines) == 1 and (label := self._synonyms.exactly(line)):
                return label
            found = self._names.labels_in(_QUOTATION.sub(" ", line))
            if found and not _echoes(line, shown):
                return found.pop() if len(found) == 1 else None
        return None

    def _stated(self, line: str, whole: bool) -> str | None:
        if (label := self._names.exactly(line)) or not whole:
            return label
        options = set(map(self._synonyms.exactly, re.split(r",|/|\bor\b", line))) - {None}
        if len(options) > 1:  # As when the prompt's own list is repeated.
            return None
        verdict = re.split(r"[(.;,]| - | because ", line)[0]
        for text in (verdict, line):
            if found := self._synonyms.labels_in(text):
                return found.pop() if len(found) == 1 else None
        return None


def _echoes(line: str, shown: Sequence[str]) -> bool:
    words = words_of(line)
    starts = range(len(words) - _ECHO_WORDS + 1)
    runs = [f" {' '.join(words[start : start + _ECHO_WORDS])} " for start in starts]
    own = f" {' '.join(words)} "
    for text in shown:
        theirs = f" {' '.join(words_of(inert(text)))} "
        if any(run in theirs for run in runs) or (theirs == own and len(words) > 3):
            return True
    return QUOTED_MARKER in line
