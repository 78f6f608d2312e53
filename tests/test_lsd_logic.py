"""The path search against networkx, and the reasoner against brute force."""

from collections import Counter
from itertools import islice, pairwise, permutations

import networkx as nx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stanceflow.methods.texts.lsd.graph import Edge, StanceGraph
from stanceflow.methods.texts.lsd.logic import CONFLICT, Reading, Reasoner, decide

NODES = "abcdef"
nodes, hops = st.sampled_from(NODES), st.integers(1, 5)
graphs = st.dictionaries(
    st.tuples(nodes, nodes), st.tuples(st.sampled_from([-1, 1]), st.booleans()), min_size=6
)
facts = st.lists(st.tuples(nodes, st.sampled_from(["favor", "against", "none"])), max_size=3)


def graph_of(links):
    return StanceGraph(Edge(*ends, *kind) for ends, kind in links.items())


@settings(max_examples=300)
@given(graphs, nodes, nodes, hops)
def test_paths_are_networkxs_simple_paths_in_a_fixed_order(links, start, goal, hops):
    reference = nx.DiGraph(list(links))
    reference.add_nodes_from(NODES)
    expected = sorted(nx.all_simple_paths(reference, start, goal, hops), key=lambda p: (len(p), p))
    found = graph_of(links).paths(start, goal, hops)
    assert [[start, *(edge.target for edge in path)] for path in found] == expected


def brute_force(links, facts, goal, hops):
    """Walk every sequence of distinct nodes, one stance at a time."""
    flipped = {"favor": "against", "against": "favor"}
    for start, first in (fact for fact in facts if fact[1] != "none"):
        for walk in (w for n in range(1, hops + 2) for w in permutations(NODES, n)):
            if (walk[0], walk[-1]) == (start, goal) and set(pairwise(walk)) <= set(links):
                stance, definite = first, True
                for sign, certain in map(links.get, pairwise(walk)):
                    if stance == "against" or not certain:
                        definite = False
                    stance = stance if sign == 1 else flipped[stance]
                yield stance, definite


@settings(max_examples=300)
@given(graphs, facts, nodes, hops)
def test_the_reasoner_agrees_with_brute_force(links, facts, goal, hops):
    drawn = list(brute_force(links, facts, goal, hops))
    sides = {stance for stance, definite in drawn if definite} or {stance for stance, _ in drawn}
    derived = Reasoner(graph_of(links), hops, 1000).derive(facts, goal)
    assert derived.counts == Counter(drawn)
    assert derived.verdict == (CONFLICT if len(sides) == 2 else sides.pop() if sides else None)
    assert {(each.stance, each.definite) for each in derived.examples} == set(drawn)
    assert not derived.capped


def test_a_dense_cyclic_graph_is_capped_and_says_so():
    graph = graph_of(dict.fromkeys(permutations(map(str, range(150)), 2), (1, True)))
    assert [len(path) for path in islice(graph.paths("0", "1", 5), 150)] == [1, *[2] * 148, 3]
    derived = Reasoner(graph, 5, 200).derive([("0", "favor")], "1")
    assert (derived.counts, derived.capped) == ({("favor", True): 200}, True)


@pytest.mark.parametrize(
    ("symbolic", "reading", "expected"),
    [
        ("favor", ("favor", True), ("favor", 1)),
        ("favor", ("against", False), ("favor", 1)),
        ("favor", ("none", True), ("favor", 1)),
        ("favor", None, ("favor", 1)),
        ("favor", ("against", True), ("against", 2)),
        (CONFLICT, ("against", False), ("against", 2)),
        (None, ("favor", False), ("favor", 3)),
        (None, ("none", True), ("none", 4)),
        (CONFLICT, ("none", False), ("none", 4)),
        (None, None, (None, None)),
        (CONFLICT, None, (None, None)),
    ],
)
def test_the_four_rules(symbolic, reading, expected):
    assert decide(symbolic, reading and Reading(*reading)) == expected
