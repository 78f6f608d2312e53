"""A page of LSD's proofs for sample texts, with the graph around each target."""

import json
from collections.abc import Sequence
from functools import cache
from typing import Any

import pandas as pd

from stanceflow.errors import UserError
from stanceflow.files import read_json
from stanceflow.methods.texts.lsd.names import node_key, node_names
from stanceflow.papers.lsd.neighbourhood import neighbourhood
from stanceflow.tables.pages import render

TEXTS_OF_A_KIND, SEED = 2, 42
_read = cache(pd.read_parquet)  # Targets share their corpus and its stages.


def proof_page(template: str, runs: Sequence[dict[str, Any]]) -> str:
    if not runs:
        raise UserError(
            "Proofs need an endpoint under `llms` that runs `lsd`, and an unseen target."
        )
    return render(template, runs=[_section(**run) for run in runs], drawn=TEXTS_OF_A_KIND)


def _kind(label: str, proof: dict[str, Any]) -> str:
    """The rule that decided or, where the LLM did, its answer and whether it had a path."""
    return f"rule {proof['rule']}" if "rule" in proof else f"{not proof['paths']} {label}"


def _section(name: str, files: dict[str, str]) -> dict[str, Any]:
    texts, mentions = _read(files["texts"]).set_index("id"), _read(files["mentions"])
    truth = _read(files["answers"]).set_index("id").label
    said = _read(files["predictions"]).sample(frac=1, random_state=SEED)
    said = said.assign(proof=said.evidence.map(json.loads), label=said.label.fillna(""))
    kinds = list(map(_kind, said.label, said.proof))
    cases = [
        {"id": id_, "text": texts.text[id_], "label": label, "truth": truth[id_], **proof}
        for _, own in said.assign(kind=kinds).groupby("kind")
        for id_, label, proof in own[["id", "label", "proof"]].to_numpy()[:TEXTS_OF_A_KIND]
    ]
    goal = node_names(texts.target)[node_key(texts.target[said.id.iloc[0]])]
    counts = mentions.node[mentions.id.isin(said.id)].value_counts()
    return {
        "name": name,
        "outcomes": read_json(files["record"])["predict"]["outcomes"],
        "graph": neighbourhood(_read(files["edges"]), counts, goal),
        "cases": cases,
    }
