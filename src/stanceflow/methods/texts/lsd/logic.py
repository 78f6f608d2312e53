"""Follow and weigh the paths from a text's facts to the target (3.3 and 3.4).

Signs multiply along a path. An edge speaks only of supporters, so a step is definite only if its
edge is, and it is not taken from "against". A path loses weight with each step, and more with one
that is only probable. A fact's paths of one length share their weight, as a graph has many more
long paths than short ones.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from itertools import islice
from typing import NamedTuple

from pydantic import Field, PositiveInt

from stanceflow.errors import UserError
from stanceflow.methods.texts.lsd.graph import SIGNS, Path, StanceGraph
from stanceflow.schema import Schema

CONFLICT = "conflict"
_STANCE_OF = {sign: stance for stance, sign in SIGNS.items()}

Fact = tuple[str, str]  # A node, and the text's stance on it.
Conclusion = tuple[str, bool]  # A stance on the goal, and whether it is definite.


def check_classes(classes: list[str]) -> None:
    """Refuse a dataset whose classes the logic cannot derive."""
    if set(classes) - {"none"} != set(SIGNS):
        raise UserError(
            f"LSD reasons about favor and against, and this dataset's classes are "
            f"{', '.join(classes)}. Map them to stances under the dataset's `labels`, or leave "
            "LSD's methods out of `methods`."
        )


class PathSettings(Schema):
    hops: int = Field(3, ge=0, le=5)  # k
    max_paths: PositiveInt = 500  # From one mention.
    shown_paths: PositiveInt = 5  # In a prompt or a proof.
    hop_weight: float = Field(0.5, gt=0, le=1)  # What is left of a path's weight after a step.
    probable_weight: float = Field(0.5, gt=0, le=1)  # A further factor, if the step is probable.


class Inference(NamedTuple):
    fact: Fact
    path: Path
    stance: str
    definite: bool
    weight: float  # As if it were the only path.


@dataclass(frozen=True)
class Derivation:
    counts: Counter[Conclusion]  # Of paths.
    weights: dict[str, float]  # For each stance that some path gives.
    examples: list[Inference]  # The weightiest paths, listed from the shortest.
    capped: bool  # Whether some paths were never looked at.

    @property
    def lead(self) -> float:
        """The weight that one stance has over the other."""
        return abs(sum(SIGNS[stance] * weight for stance, weight in self.weights.items()))

    def verdict(self, majority: float) -> str | None:
        """The stance with over this share of the weight, CONFLICT, or None if nothing follows."""
        total = sum(self.weights.values())
        leading = (stance for stance, own in self.weights.items() if own > majority * total)
        return next(leading, CONFLICT) if total else None


class Reasoner:
    def __init__(self, graph: StanceGraph, settings: PathSettings) -> None:
        self._graph, self._settings = graph, settings
        self._from_fact = cache(self._search)

    def derive(self, facts: Iterable[Fact], goal: str) -> Derivation:
        parts = [self._from_fact(fact, goal) for fact in facts if fact[1] in SIGNS]
        weights = defaultdict[str, float](float)
        for part in parts:
            for stance, weight in part.weights.items():
                weights[stance] += weight
        return Derivation(
            sum((part.counts for part in parts), Counter()),
            dict(weights),
            self._weightiest([each for part in parts for each in part.examples]),
            any(part.capped for part in parts),
        )

    def _search(self, fact: Fact, goal: str) -> Derivation:
        paths = self._graph.paths(fact[0], goal, self._settings.hops)
        drawn = [self._followed(fact, path) for path in islice(paths, self._settings.max_paths)]
        of_length, weights = (
            Counter(len(each.path) for each in drawn),
            defaultdict[str, float](float),
        )
        for each in drawn:
            weights[each.stance] += each.weight / of_length[len(each.path)]
        counts = Counter((each.stance, each.definite) for each in drawn)
        return Derivation(counts, weights, self._weightiest(drawn), next(paths, None) is not None)

    def _followed(self, fact: Fact, path: Path) -> Inference:
        sign, probable = SIGNS[fact[1]], 0
        for edge in path:
            probable += sign < 0 or not edge.definite
            sign *= edge.sign
        weight = self._settings.hop_weight ** len(path) * self._settings.probable_weight**probable
        return Inference(fact, path, _STANCE_OF[sign], not probable, weight)

    def _weightiest(self, drawn: list[Inference]) -> list[Inference]:
        ranked = sorted(drawn, key=lambda each: (-each.weight, len(each.path)))
        return sorted(ranked[: self._settings.shown_paths], key=lambda each: len(each.path))
