"""Makes the general models' files. They hold numbers and settings, and no text, target or word."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache
from importlib.metadata import version
from typing import Any

import pandas as pd

from stanceflow.datasets.catalogue import releases
from stanceflow.datasets.general_recipe import Family
from stanceflow.encoding.languages import ENGLISH
from stanceflow.encoding.pins import pin_of
from stanceflow.general.finishing import (
    labelled_with_signals,
    mean_of,
    scaled,
    sharpness,
    thread_weights,
)
from stanceflow.general.report import HeldOutScores, held_out_scores, validation
from stanceflow.methods.texts.general.head import Head
from stanceflow.runs.learnt_texts import LearntTexts
from stanceflow.runs.loading import SHARED_SEED, start
from stanceflow.runs.model_file import Fitted
from stanceflow.runs.record import STEPS
from stanceflow.runs.spec import VariantSpec
from stanceflow.runs.steps import recorded_steps
from stanceflow.sheets.classes import STANCES


@dataclass(frozen=True)
class TunedFamily:
    recipe: Family
    spec: VariantSpec  # That of the variant `general`, with the family's settings and no file.
    groups: Mapping[str, tuple[Head, pd.DataFrame]]  # What `tune_without` gave for each.


def general_models(families: list[TunedFamily]) -> tuple[dict[str, Fitted], list[HeldOutScores]]:
    """Return every model by the name of its file, and the scores on each held-out corpus."""
    calibrated = [_calibrated(family) for family in families]
    threads = pd.concat(
        rows[rows.corpus.isin(family.recipe.threads)]
        for family, (_, _, own) in zip(families, calibrated, strict=True)
        for rows in own.values()
    )
    unseen = cache(lambda corpus: thread_weights(threads[threads.corpus != corpus]))
    models, scores = {}, []
    for family, (whole, heads, rows) in zip(families, calibrated, strict=True):
        recipe = family.recipe
        for file, (name, group, corpora) in recipe.held_out_files().items():
            head = replace(heads[group], thread=unseen(name))
            models[file] = _model(family.spec, head, corpora=corpora)
        every = pd.concat(rows.values(), ignore_index=True)
        every["logits"] = [
            logits if (weights := unseen(corpus)) is None else logits + signals @ weights
            for corpus, logits, signals in every[["corpus", "logits", "signals"]].to_numpy()
        ]
        scores += (own_scores := list(held_out_scores(every)))
        models[recipe.file] = _model(
            family.spec,
            replace(whole, thread=thread_weights(threads)),
            corpora=list(recipe.samples),
            validation=validation(every, own_scores, family.spec.variant).model_dump(),
            languages=_by_language(own_scores),
        )
    return models, scores


def _calibrated(family: TunedFamily) -> tuple[Head, dict[str, Head], dict[str, pd.DataFrame]]:
    """The mean model, and each group's model and rows."""
    scored = {
        group: own[own.corpus.map(family.recipe.group_of) == group]
        for group, (_, own) in family.groups.items()
    }
    raw = {group: labelled_with_signals(own) for group, own in scored.items()}
    heads, rows = {}, {}
    for group, own in scored.items():
        factor = _sharpness([each for other, each in raw.items() if other != group])
        heads[group] = scaled(family.groups[group][0], factor)
        rows[group] = labelled_with_signals(own.assign(logits=own.logits * factor))
    whole = mean_of(
        [head for head, _ in family.groups.values()],
        [int(own.learnt_from.iloc[0]) for own in scored.values()],
    )
    return scaled(whole, _sharpness(list(raw.values()))), heads, rows


def _sharpness(groups: list[pd.DataFrame]) -> float:
    """A model that reads English is calibrated for it. Other languages would flatten it."""
    rows = pd.concat(groups)
    is_english = rows.corpus.map(lambda name: releases()[name].shared["language"] == ENGLISH)
    return sharpness(rows[is_english] if is_english.any() else rows)


def _by_language(scores: list[HeldOutScores]) -> dict[str, dict[str, Any]]:
    """For each language but English, the score on its first corpus, and the better control's."""
    return {
        release.shared["language"]: {
            "corpus": release.name,
            "macro_f1": each.macro_f1,
            "control": max(each.majority, each.coin),
            "held_out": True,
        }
        for each in reversed(scores)
        if (release := releases()[each.corpus]).shared["language"] != ENGLISH
    }


def _model(spec: VariantSpec, head: Head, **recorded: Any) -> Fitted:
    method = start(spec, spec.candidates[0], SHARED_SEED)
    backbone = method.materials.backbone
    record = {
        "variant": spec.variant,
        "method": spec.method,
        "settings": method.settings.model_dump(mode="json"),
        "seed": SHARED_SEED,
        "classes": STANCES,
        "backbone": backbone.name,
        "revision": backbone.revision,
        "reads": listed.languages if (listed := pin_of(backbone.name)) else [ENGLISH],
        "stanceflow": version("stanceflow"),
        "fit": {},
        STEPS: recorded_steps(spec, method),
        "files": {},
        "kind": "texts",
        "targets": [],
        "post_as_target": False,
    }
    return Fitted(record | recorded, head.state, learnt=LearntTexts("public corpora"))
