"""LSD's search and reasoner at the paper's size, on an invented graph in which no edge is zero."""

import random
import time

from stanceflow.methods.texts.lsd.graph import Edge, StanceGraph
from stanceflow.methods.texts.lsd.logic import PathSettings, Reasoner

NODES, TEXTS, GOALS, NEIGHBOURS, MENTIONS = 6633, 36_000, 8, 3, 3


def main() -> None:
    draw, names = random.Random(0), [f"target {n}" for n in range(NODES)]
    goals = names[:GOALS]
    edges = [
        Edge(name, other, draw.choice([-1, 1]), draw.random() < 0.3)
        for name in names
        for other in [*goals, *draw.sample(names[GOALS:], NEIGHBOURS)]
        if other != name
    ]
    texts = [
        [(name, draw.choice(["favor", "against"])) for name in draw.sample(names, MENTIONS)]
        for _ in range(TEXTS)
    ]
    started, paths = time.process_time(), 0
    for n, goal in enumerate(goals):  # As in the workflow, where each target is a job.
        reasoner = Reasoner(StanceGraph(edges), PathSettings())
        paths += sum(sum(reasoner.derive(facts, goal).counts.values()) for facts in texts[n::GOALS])
    seconds = time.process_time() - started
    print(
        f"{TEXTS:,} texts, {NODES:,} nodes, {len(edges):,} edges, {paths:,} paths: {seconds:.1f} s"
    )


if __name__ == "__main__":
    main()
