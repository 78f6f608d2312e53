"""The speed of labelling P-Stance's tweets on Trump, and what each precision costs in macro-F1.

The default model is set beside transformers' zero-shot pipeline.
Times are CPU seconds on one thread, without loading the models. What is timed uses no cache.
"""

import os

import numpy as np
import pandas as pd
import torch
from common import options, timed
from held_out import HeldOut
from transformers import pipeline

import stanceflow
from stanceflow.datasets.general_recipe import WITHOUT
from stanceflow.encoding.backbones import pin
from stanceflow.encoding.precision import usable_precisions
from stanceflow.locations import RESOURCES
from stanceflow.scoring.metrics import confusion, macro_f1
from stanceflow.sheets.classes import STANCES

TARGET = "Donald Trump"
HEAD = RESOURCES / "general" / WITHOUT.format(group="mtcsd")
PIPELINE_TEXTS = 30


def score(labels: pd.Series, scores: np.ndarray) -> float:
    """Of the choice among the stances that these texts have."""
    truth = labels.map(STANCES.index).to_numpy()
    return macro_f1(confusion(truth, scores[:, : truth.max() + 1].argmax(axis=1), len(STANCES)))


def pipeline_rate(texts: list[str]) -> float:
    classify = pipeline("zero-shot-classification", str(pin("facebook/bart-large-mnli").folder))
    labels = [f"{stance} {TARGET}" for stance in ("against", "in favor of", "neutral towards")]
    classify(texts[0], labels)
    return len(texts) / timed(lambda: classify(texts, labels))[1]


def speeds(every: int) -> None:
    rows = HeldOut.of("pstance.donald_trump").rows.sample(frac=1, random_state=0)
    baseline = pipeline_rate(rows.text[:PIPELINE_TEXTS].tolist())
    print(f"The pipeline: {baseline:.2f} texts a second", flush=True)

    model = stanceflow.load(HEAD)
    model.predict("This loads the backbone.", TARGET)
    some = rows[::every]
    default = len(some) / timed(lambda: model.predict(some.text, TARGET))[1]
    print(f"The default: {default:.1f} a second, {default / baseline:.1f} times as fast")


def precisions(texts: int) -> None:
    held_out = HeldOut.of("sem16.atheism")
    rows = held_out.rows[held_out.rows.part == "train"].sample(texts, random_state=0)
    found = {}
    for name in map(str, usable_precisions()[::-1]):
        os.environ["STANCEFLOW_PRECISION"] = name
        found[name] = logits = held_out.read(rows)[1]
        same = np.mean(logits.argmax(axis=1) == found["float32"].argmax(axis=1))
        print(
            f"{name}: macro-F1 {score(rows.label, logits):.2f} on {texts:,} of Sem16's training "
            f"tweets, and float32's label for {same:.1%}",
            flush=True,
        )
    del os.environ["STANCEFLOW_PRECISION"]


if __name__ == "__main__":
    given = options(__doc__, every=1, texts=1500)
    torch.set_num_threads(1)
    precisions(given.texts)
    speeds(given.every)
