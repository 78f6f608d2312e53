"""Logistic regression on the TF-IDF of words and word pairs."""

from collections.abc import Sequence

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer

from stanceflow.errors import UserError
from stanceflow.methods.contract import State
from stanceflow.methods.logistic import LogisticSettings, fit_logistic, logistic_scores


class TfidfSettings(LogisticSettings):
    longest_ngram: int = 1
    max_terms: int = 200_000


def fit_tfidf(
    texts: Sequence[str], labels: np.ndarray, settings: TfidfSettings, seed: int
) -> State:
    vectorizer = _vectorizer(settings)
    try:
        features = vectorizer.fit_transform(texts)
    except ValueError:
        raise UserError(
            "The training texts hold no words. Leave `tfidf` out of `methods`."
        ) from None
    terms = {"terms": vectorizer.get_feature_names_out().tolist(), "idf": vectorizer.idf_}
    return terms | fit_logistic(features, labels, settings, seed)


def tfidf_scores(texts: Sequence[str], state: State, settings: TfidfSettings) -> np.ndarray:
    vectorizer = _vectorizer(settings, state["terms"])
    vectorizer.idf_ = state["idf"]
    return logistic_scores(vectorizer.transform(texts), state)


def _vectorizer(settings: TfidfSettings, terms: list[str] | None = None) -> TfidfVectorizer:
    return TfidfVectorizer(
        ngram_range=(1, settings.longest_ngram),
        max_features=settings.max_terms,
        sublinear_tf=True,
        vocabulary=terms,
    )
