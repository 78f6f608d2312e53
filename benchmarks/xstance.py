"""The general model on x-stance's German and French comments, two languages it never learnt.

    python benchmarks/xstance.py valid.jsonl [MODEL_FILE ...]

x-stance (Vamvas and Sennrich, 2020) has two stances, so the model chooses between those. With
`--record`, the scores are written into the first model's file, from which a summary quotes them.
"""

import argparse
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

import stanceflow
from stanceflow.datasets.general_recipe import MODEL
from stanceflow.locations import RESOURCES
from stanceflow.runs.model_file import Fitted
from stanceflow.scoring.metrics import confusion, macro_f1

SHIPPED = RESOURCES / "general" / MODEL


def scores(file: Path, rows: pd.DataFrame) -> dict[str, float]:
    """The control is a coin, in expectation."""
    asked = pd.DataFrame({"text": rows.comment, "target": rows.question})
    found = stanceflow.Model(Fitted.read(file)).predict(asked)
    truth, given = (rows.label == "FAVOR").to_numpy(int), (found.p_favor > found.p_against)
    coin = sum(confusion(truth, np.full_like(truth, side), 2) for side in (0, 1))
    return {
        "macro_f1": macro_f1(confusion(truth, given.to_numpy(int), 2)),
        "control": macro_f1(np.asarray(coin)),
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("comments", type=Path)
    parser.add_argument("models", type=Path, nargs="*", default=[SHIPPED])
    parser.add_argument("--texts", type=int, default=500, help="of each language")
    parser.add_argument("--record", action="store_true")
    given = parser.parse_args()
    every = pd.read_json(given.comments, lines=True).sample(frac=1, random_state=0)
    samples = every.groupby("language").head(given.texts).groupby("language")
    measured = {
        file: {str(language): scores(file, rows) for language, rows in samples}
        for file in given.models
    }
    print(*(f"{file.name}: {own}" for file, own in measured.items()), sep="\n")
    if given.record:
        model, source = Fitted.read(given.models[0]), {"corpus": "x-stance", "held_out": True}
        added = {language: own | source for language, own in measured[given.models[0]].items()}
        languages = {"languages": model.record["languages"] | added}
        replace(model, record=model.record | languages).write(given.models[0])
