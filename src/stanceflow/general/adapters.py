"""Tunes an adapter and a head without one group of corpora, and reads that group with them."""

from collections.abc import Mapping, Sequence
from functools import partial

import numpy as np
import pandas as pd

from stanceflow.datasets.general_recipe import Tuning
from stanceflow.encoding.adapter import Adapter
from stanceflow.encoding.upper_layers import LowerStates, UpperLayers
from stanceflow.general.samples import overlapping
from stanceflow.job import log
from stanceflow.methods.stacking import Linear
from stanceflow.methods.texts.general.head import Head, fit_head
from stanceflow.methods.texts.general.method import General
from stanceflow.methods.texts.general.pair_vectors import has_states
from stanceflow.methods.texts.general.tuning import cut_of, tune, vectors_of
from stanceflow.sheets.classes import STANCES

_HEAD_PAIRS = 1200  # From which the head is fitted, before tuning starts from it.


def tune_without(
    method: General,
    tuning: Tuning,
    samples: Mapping[str, pd.DataFrame],
    inputs: Sequence[LowerStates],
    held_out: Sequence[str],
    subjects: Sequence[str],
    only_sides: Sequence[str] = (),
) -> tuple[Head, pd.DataFrame]:
    """`samples` are by corpus, from `sample_of`. `inputs` are those of the drawn rows, in order.

    The frame has the drawn rows of `held_out`, indexed by their place in their sample, with
    their `corpus`, their `logits`, and the number of pairs that were `learnt_from`.
    """
    rows = pd.concat(own[own.drawn].assign(corpus=name) for name, own in samples.items())
    is_held_out = rows.corpus.isin(held_out).to_numpy()
    unseen = pd.concat(samples[name] for name in held_out)
    teaches = rows.label.notna() & ~(rows.corpus.isin(only_sides) & (rows.label == "none"))
    train = np.flatnonzero(~is_held_out & teaches & ~overlapping(rows, unseen, subjects))
    train = np.random.default_rng(method.seed).permutation(train)
    log.info("Learning from %s", rows.corpus.iloc[train].value_counts().to_dict())
    pairs, corpora = [inputs[n] for n in train.tolist()], rows.corpus.to_numpy()[train]
    labels = rows.label.iloc[train].map(STANCES.index).to_numpy(int)
    backbone, settings = method.materials.backbone, method.settings
    if has_states(backbone, settings):
        layers = UpperLayers(
            cut_of(backbone, settings, tuning, Adapter()), tuning.rank, method.seed
        )
        read, few = partial(vectors_of, layers), slice(_HEAD_PAIRS)
        head = fit_head(read(pairs[few]), labels[few], corpora[few])
        change = tune(layers, head, pairs, labels, corpora, tuning, method.seed)
        head = Linear(head.weights + change.weights, head.biases + change.biases)
        adapter = layers.adapter()
    else:
        read, adapter = partial(_finished_vectors), Adapter()
        head = fit_head(read(pairs), labels, corpora)
    scored = np.flatnonzero(is_held_out)
    logits = head(read([inputs[n] for n in scored.tolist()]))
    found = rows.iloc[scored][["corpus", "target", "label", "others", "own"]]
    found = found.assign(logits=list(logits), learnt_from=len(train))
    return Head(head, settings.digest(backbone), adapter), found


def _finished_vectors(pairs: Sequence[LowerStates]) -> np.ndarray:
    return np.vstack([pair.states for pair in pairs])
