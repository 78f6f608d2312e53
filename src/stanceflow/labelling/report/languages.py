"""What a report says of the languages that the default model read, and of its scores in them."""

from collections.abc import Iterator, Mapping

from stanceflow.encoding.languages import ENGLISH, name_of
from stanceflow.labelling.report.wording import listed, range_of
from stanceflow.scoring.validated import LanguageScore, Reader

_NAMED = 6  # The most languages that are named, besides English.
_RARE = 0.02  # A language with a lower share of the foreign rows is not named.
_POOR = 1 / 3  # A score is poor if it gets less of the way from its control's to a perfect one.


class Languages:
    """Of a sheet that is all in English, it says nothing. `counts` are of texts, by language."""

    def __init__(self, readers: Mapping[str, Reader], counts: Mapping[str, int]) -> None:
        foreign = sorted(set(counts) - {ENGLISH}, key=lambda code: (-counts[code], code))
        least = _RARE * sum(counts[code] for code in foreign)
        self._named = foreign[:1] + [code for code in foreign[1:_NAMED] if counts[code] >= least]
        self._readers, self._counts = readers if foreign else {}, counts

    def measured(self) -> Iterator[str]:
        for name, reader in self._readers.items():
            yield f"The {name} model read {self._texts_of(reader)}."
            scores, (measured, others) = reader.scores, self._by_measured(reader)
            for code in measured:
                own, language = scores[code], name_of(code)
                held_out = f", with {language} held out of its training" * own.held_out
                yield (
                    f"In {language}, its macro-F1 was {own.macro_f1:.0f} on {own.corpus}"
                    f"{held_out}, where the best trivial control scored {own.control:.0f}."
                )
            if scores and others:
                yield (
                    f"It was never measured in {listed(list(map(name_of, others)), 'or')}. In "
                    f"{listed(sorted(map(name_of, scores)))}, its macro-F1 was "
                    f"{range_of([own.macro_f1 for own in scores.values()])}, and the best trivial "
                    f"controls scored {range_of([own.control for own in scores.values()])}."
                )

    def advice(self) -> Iterator[str]:
        said = []
        for name, reader in self._readers.items():
            measured, others = self._by_measured(reader)
            if poor := [name_of(code) for code in measured if _is_poor(reader.scores[code])]:
                said.append(f"The {name} model's score in {listed(poor)} is poor.")
            if others and any(map(_is_poor, reader.scores.values())):
                said.append(
                    f"The {name} model is poor in some measured languages, and so its labels in "
                    f"{listed(list(map(name_of, others)))} may be."
                )
        if said:
            yield from said
            yield "An LLM would very likely do better: configure one, and name it as 'model'."

    def _by_measured(self, reader: Reader) -> tuple[list[str], list[str]]:
        """The named languages that it read: those that it has a score in, and the others."""
        own = [code for code in self._named if code in reader.read]
        return [c for c in own if c in reader.scores], [c for c in own if c not in reader.scores]

    def _texts_of(self, reader: Reader) -> str:
        total = sum(self._counts[code] for code in reader.read)
        texts = f"{total:,} text{'s' * (total != 1)}"
        if len(reader.read) == 1:
            return f"{texts}, all in {name_of(*reader.read)}"
        named = {c: self._counts[c] for c in [ENGLISH, *self._named] if c in reader.read}
        parts = [f"{count:,} in {name_of(code)}" for code, count in named.items()]
        rest = total - sum(named.values())
        return f"{texts}: {listed(parts + [f'{rest:,} in other languages'] * bool(rest))}"


def _is_poor(score: LanguageScore) -> bool:
    return score.macro_f1 - score.control < _POOR * (100 - score.control)
