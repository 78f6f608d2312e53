"""What the general model takes from the texts above a reply.

A reply's logits move a little towards the stances that were found in the last few turns, by one
weight for the turns of its own author and another for everyone else's. The method `tuned` has the
backbone read the openings of the post and the parent instead.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import softmax

from stanceflow.datasets.conversations import UNKNOWN_AUTHOR
from stanceflow.tasks.texts import MAX_TURNS, TextTask

TURNS = 4
# A lean is the probability of favor less that of against. It moves those two logits apart, and the
# probability of none, less a third, moves that of none.
_SIGNALS = np.array([[-1, 1, 0], [0, 0, 1]])
SIGNALS = 2 * len(_SIGNALS)


class Earlier(NamedTuple):
    """The last few items above a reply."""

    others: Sequence[int]
    own: Sequence[int]  # By the same author, where that is known.


class Turns:
    """Some items, and the earlier turns that move their logits. With no `weights`, none does."""

    def __init__(self, task: TextTask, items: np.ndarray, weights: np.ndarray | None) -> None:
        self._earlier = [] if weights is None else earlier_turns(task, items)
        self._weights, self._texts, self.matter = weights, len(task.ids), weights is not None
        above = [n for turns in self._earlier for own in turns for n in own]
        self.needed = np.union1d(items, above).astype(int)
        self.places = self.needed.searchsorted(items)

    def alone(self, found: np.ndarray) -> np.ndarray:
        """Give the logits that were `found` for each of `needed` a row for every text."""
        alone = np.zeros((self._texts, found.shape[1]))
        alone[self.needed] = found
        return alone

    def logits(self, found: np.ndarray) -> np.ndarray:
        """Return the items' logits."""
        if not self.matter:
            return found[self.places]
        moves = thread_signals(self._earlier, self.alone(found)) @ self._weights
        return np.asarray(found[self.places] + moves)


def pairs_of(task: TextTask, items: Sequence[int] | np.ndarray, history: bool) -> list[list[str]]:
    """Return each item's text and target and, with `history`, its post and its parent."""
    texts, targets, pairs = task.texts.text.tolist(), task.texts.target.tolist(), []
    for item in items:
        above = task.chain(item)[:-1] if history else []
        # Of a chain that was cut, the first text is not the post.
        post = above[:1] if 1 < len(above) < MAX_TURNS - TURNS - 1 else []
        pairs.append([texts[item], targets[item], *(texts[n] for n in post + above[-1:])])
    return pairs


def earlier_turns(task: TextTask, items: Sequence[int] | np.ndarray) -> list[Earlier]:
    """A turn that has another target than the item is left out."""
    authors, targets, found = task.texts.author.tolist(), task.texts.target.tolist(), []
    for item in items:
        above = [n for n in task.chain(item)[-TURNS - 1 : -1] if targets[n] == targets[item]]
        own = [n for n in above if authors[n] == authors[item] != UNKNOWN_AUTHOR]
        found.append(Earlier([n for n in above if n not in own], own))
    return found


def thread_signals(earlier: Sequence[Earlier], logits: np.ndarray) -> np.ndarray:
    """Return an array of (item, stance, signal). `logits` has a row for each item that is named."""
    centred = softmax(logits, axis=1) - 1 / 3
    means = np.zeros((len(earlier), len(Earlier._fields), centred.shape[1]))
    for n, turns in enumerate(earlier):
        means[n] = [centred[list(own)].sum(axis=0) / max(len(own), 1) for own in turns]
    signals = np.einsum("nac,sc,sk->nkas", means, _SIGNALS, _SIGNALS)
    return np.asarray(signals.reshape(*signals.shape[:2], SIGNALS))
