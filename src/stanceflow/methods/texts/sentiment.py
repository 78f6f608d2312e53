"""A text's sentiment by VADER's lexicon (Hutto and Gilbert, 2014), coded as the stances are."""

from collections.abc import Iterable

import numpy as np
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

NEGATIVE, POSITIVE, NEUTRAL = range(3)
_NEUTRAL_WITHIN = 0.05
_CHARACTERS = 2000  # Its time grows with the square of the length.


def sentiments(texts: Iterable[str]) -> np.ndarray:
    scorer = SentimentIntensityAnalyzer()
    scores = np.array([scorer.polarity_scores(text[:_CHARACTERS])["compound"] for text in texts])
    return np.where(
        abs(scores) < _NEUTRAL_WITHIN, NEUTRAL, np.where(scores > 0, POSITIVE, NEGATIVE)
    )
