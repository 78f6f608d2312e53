"""F1 scores in percent. A prediction of NO_PREDICTION is wrong, and counts against no class."""

from collections.abc import Callable

import numpy as np

NO_PREDICTION = -1


def decide(scores: np.ndarray) -> np.ndarray:
    """The best class of each row, the first if tied; NO_PREDICTION for a row of NaN."""
    return np.where(np.isnan(scores).all(axis=1), NO_PREDICTION, np.argmax(scores, axis=1))


def confusion(
    truth: np.ndarray, predicted: np.ndarray, classes: int, weights: np.ndarray | None = None
) -> np.ndarray:
    """Rows are true classes and columns predicted ones. A last column holds NO_PREDICTION."""
    cells = truth * (classes + 1) + predicted % (classes + 1)
    return np.bincount(cells, weights, classes * (classes + 1)).reshape(classes, classes + 1)


def macro_f1(counts: np.ndarray) -> float:
    """The mean F1 of the classes that occur among the answers or the predictions."""
    mentions = counts.sum(axis=1) + counts.sum(axis=0)[:-1]
    occurs = mentions > 0
    return float(100 * np.mean(2 * counts.diagonal()[occurs] / mentions[occurs]))


def micro_f1(counts: np.ndarray) -> float:
    """With one label an item, this is accuracy."""
    return float(100 * counts.trace() / counts.sum())


METRICS: dict[str, Callable[[np.ndarray], float]] = {"macro_f1": macro_f1, "micro_f1": micro_f1}
