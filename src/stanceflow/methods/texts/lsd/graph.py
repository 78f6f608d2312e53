"""The signed, directed graph, and the depth-limited search in it (3.3)."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

import pandas as pd

SIGNS = {"against": -1, "favor": 1}  # Eq. 2. Any other stance is no edge.


class Edge(NamedTuple):
    """A supporter of `source` supports (+1) or opposes (-1) `target`."""

    source: str
    target: str
    sign: int
    definite: bool
    explanation: str = ""


Path = tuple[Edge, ...]


class StanceGraph:
    def __init__(self, edges: Iterable[Edge]) -> None:
        self._out, self._into = defaultdict[str, dict[str, Edge]](dict), defaultdict[str, set](set)
        for edge in sorted(edges):
            self._out[edge.source][edge.target] = edge
            self._into[edge.target].add(edge.source)
        self._reaching = lru_cache(256)(self._find_reaching)

    @classmethod
    def of(cls, table: pd.DataFrame) -> "StanceGraph":
        rows = table[table.stance.isin(list(SIGNS))]
        kinds = rows.stance.map(SIGNS).tolist(), (rows.certainty == "definite").tolist()
        return cls(map(Edge, rows.source, rows.target, *kinds, rows.explanation))

    def paths(self, start: str, goal: str, hops: int) -> Iterator[Path]:
        """The simple paths of at most `hops` edges: shortest first, then by their nodes' names.

        They are found as they are asked for, and the search enters only nodes from which the goal
        is the right number of edges away. So the first few are quick in any graph.
        """
        if start == goal:
            yield ()
            return
        for length in range(1, hops + 1):
            if start in self._reaching(goal, length):
                yield from self._extended((), (start,), goal, length)

    def _extended(self, path: Path, seen: tuple[str, ...], goal: str, left: int) -> Iterator[Path]:
        if left == 1:
            yield (*path, self._out[seen[-1]][goal])
            return
        useful = self._reaching(goal, left - 1)
        for node, edge in self._out[seen[-1]].items():
            if node in useful and node not in seen:
                yield from self._extended((*path, edge), (*seen, node), goal, left - 1)

    def _find_reaching(self, goal: str, length: int) -> set[str]:
        """The nodes from which a walk of `length` edges first comes to the goal at its end."""
        nearer = self._reaching(goal, length - 1) if length > 1 else {goal}
        return set().union(*(self._into[node] for node in nearer)) - {goal}
