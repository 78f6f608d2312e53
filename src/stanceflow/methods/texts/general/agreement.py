"""A short reply that only agrees or disagrees, such as "Exactly.", has its stance from its parent.

The backbone reads it a second time, towards agreement. It is not shown the parent, as it would then
take any two texts with the same tone to agree.
"""

from collections.abc import Callable

import numpy as np
from scipy.special import softmax

from stanceflow.methods.texts.general.thread import TURNS, Turns
from stanceflow.sheets.trees import ROOT
from stanceflow.tasks.texts import TextTask

_TARGET = "agreeing with you"
_SHORT = 60  # Bytes, which say about as much in any script.
_CLEAR = 0.7  # The probability from which a reply's own stance stands.
_RELATED = 0.65  # From here, four in five short replies of a held-out corpus did agree or disagree.
_FLIPPED, _NONE = [1, 0, 2], [0, 0, 1]  # Of STANCES.


def with_agreement(
    task: TextTask, turns: Turns, found: np.ndarray, read: Callable[[list[list[str]]], np.ndarray]
) -> np.ndarray:
    """Return the logits of the items of `turns`, with those of such replies replaced.

    `found` has those of each needed text, read by itself. `read` gives those of other pairs.
    """
    texts, targets = task.texts.text.to_numpy(), task.texts.target.to_numpy()
    parents, alone = task.texts.parent.to_numpy(), softmax(turns.alone(found), axis=1)
    logits, needed = turns.logits(found), turns.needed
    is_short = np.array([len(text.encode()) <= _SHORT for text in texts[needed]], bool)
    follows = (parents[needed] != ROOT) & (targets[parents[needed]] == targets[needed])
    if not len(asked := needed[is_short & follows & (_side(alone[needed]) < _CLEAR)]):
        return logits
    relations = softmax(read([[text, _TARGET] for text in texts[asked]]), axis=1)
    bare, stances = asked[is_clear := _side(relations) >= _RELATED], alone.copy()
    disagrees, agrees, neither = relations[is_clear].T[:, :, None]
    stances[bare] = _NONE
    for _ in range(TURNS):  # A parent may be such a reply too. Each round passes a stance down.
        above = stances[parents[bare]]
        stances[bare] = agrees * above + disagrees * above[:, _FLIPPED] + neither * alone[bare]
    is_bare = np.isin(items := needed[turns.places], bare)
    logits[is_bare] = np.log(stances[items[is_bare]])
    return logits


def _side(probabilities: np.ndarray) -> np.ndarray:
    """The probability of the likelier of against and favor."""
    return np.asarray(probabilities[:, :2].max(axis=1))
