"""A short reply that only agrees or disagrees, such as "Exactly.", has its stance from its parent.

The backbone reads it a second time, towards agreement. It is not shown the parent, as it would then
take any two texts with the same tone to agree.
"""

from collections.abc import Callable

import numpy as np
from scipy.special import softmax

from stanceflow.sheets.trees import ROOT
from stanceflow.tasks.texts import TextTask

_TARGET = "agreeing with you"
_SHORT = 60  # Bytes, which say about as much in any script.
_CLEAR = 0.7  # The probability from which a side counts as taken.
_FLIPPED = [1, 0, 2]  # Of STANCES.


def with_agreement(
    task: TextTask,
    items: np.ndarray,
    logits: np.ndarray,
    alone: np.ndarray,
    read: Callable[[list[list[str]]], np.ndarray],
) -> np.ndarray:
    """Return the `logits` of `items`, with those of such replies replaced.

    `alone` has logits by item, of each text read by itself. `read` gives those of other pairs.
    """
    texts, targets = task.texts.text.to_numpy(), task.texts.target.to_numpy()
    parents, stances = task.texts.parent.to_numpy()[items], softmax(alone, axis=1)
    is_short = np.array([len(text.encode()) <= _SHORT for text in texts[items]], bool)
    follows = (parents != ROOT) & (targets[parents] == targets[items])
    if not len(asked := np.flatnonzero(is_short & follows & ~_takes_a_side(stances[items]))):
        return logits
    relations = softmax(read([[text, _TARGET] for text in texts[items[asked]]]), axis=1)
    disagrees, agrees, neither = relations.T[:, :, None]
    above = stances[parents[asked]]
    taken = agrees * above + disagrees * above[:, _FLIPPED] + neither * stances[items[asked]]
    logits, is_clear = logits.copy(), _takes_a_side(relations)
    logits[asked[is_clear]] = np.log(taken[is_clear])
    return logits


def _takes_a_side(probabilities: np.ndarray) -> np.ndarray:
    return np.asarray(probabilities[:, :2].max(axis=1) >= _CLEAR)
