"""LSD: logical stance detection on a target-stance graph.

Three stages build the graph from unlabelled texts: `mentions`, `nodes` and `edges`. `graph` finds
paths in it, and `logic` weighs them. In `method` the LLM then labels the texts, as in the paper.
In `coded` Stanceflow's own rules do.
"""
