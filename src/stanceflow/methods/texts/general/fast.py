"""`model: fast`: a small student, with the general model for what it is unsure of.

The student is linear in a text's terms and in the states of a small inference model.
`labelling/labels/teaching.py` fits it on the general model's answers for a sheet's texts.
"""

import zlib
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import softmax

from stanceflow.encoding.adapter import Adapter
from stanceflow.encoding.languages import ENGLISH
from stanceflow.encoding.vectors import key_of
from stanceflow.methods.contract import State
from stanceflow.methods.texts.general.head import Head
from stanceflow.methods.texts.general.method import General
from stanceflow.methods.texts.general.pair_vectors import PairSettings, StateChoice, encode_pairs
from stanceflow.methods.texts.general.thread import Turns, pairs_of
from stanceflow.tasks.texts import TextTask

_BUCKETS = 2**18  # Terms are hashed, so the student's file holds no word.
_HASHING = {"n_features": _BUCKETS, "alternate_sign": False, "norm": None, "binary": True}
_VIEWS: list[dict[str, object]] = [
    _HASHING | {"ngram_range": (1, 2), "token_pattern": r"\w+|[^\w\s]"},
    _HASHING | {"ngram_range": (4, 4), "analyzer": "char_wb"},
]


class FastSettings(PairSettings):
    student: str = ""  # Its backbone. Without one, it reads only terms.
    student_tokens: int = 96
    student_states: tuple[StateChoice, ...] = (
        *((0.65, "text"), (0.65, "target")),
        *((0.8, "text"), (0.8, "question"), (0.8, "target")),
        *((1.0, "first"), (1.0, "question")),
    )


class Fast(General):
    """Either of the two reads a text. The earlier turns then move its logits, whoever read them."""

    settings: FastSettings

    def predict(self, task: TextTask, state: State, items: np.ndarray) -> np.ndarray:
        turns = super().turns(task, self.head(state), items)
        known = pd.Index(state["known/keys"]).get_indexer(keys_of(task, turns.needed))
        scores = state["known/scores"][known]
        if (is_new := known < 0).any():
            scores[is_new] = self._new_scores(task, state, turns.needed[is_new])
        return np.asarray(softmax(turns.logits(np.log(scores)), axis=1))

    def ask(self, task: TextTask, state: State, items: np.ndarray) -> np.ndarray:
        """Return the general model's scores, from before the earlier turns move them."""
        return super().predict(task, state, items)

    def turns(self, task: TextTask, head: Head, items: np.ndarray) -> Turns:
        """None for `ask`, where a reply would cost up to five readings."""
        return Turns(task, items, None)

    def student_vectors(self, rows: pd.DataFrame) -> np.ndarray:
        settings, pairs = self.settings, list(zip(rows.text, rows.target, strict=True))
        own = {"max_tokens": settings.student_tokens, "states": settings.student_states}
        materials = replace(self.materials, pinned=self.materials.student)
        return encode_pairs(pairs, materials, settings.model_copy(update=own), Adapter())[0]

    def student_scores(self, rows: pd.DataFrame, state: State) -> np.ndarray:
        terms = weighted(terms_of(rows, state.get("student/characters")), state["student/idf"])
        targets, weights = pd.Index(state["student/targets"]), state["student/weights"]
        biases = np.broadcast_to(state["student/biases"], (len(targets), weights.shape[1]))
        logits = terms @ weights + biases[targets.get_indexer(rows.target)]
        if self.settings.student:
            logits += self.student_vectors(rows) @ state["student/vector_weights"]
        return np.asarray(softmax(logits, axis=1))

    def _new_scores(self, task: TextTask, state: State, items: np.ndarray) -> np.ndarray:
        rows, scores = task.texts.iloc[items], np.full((len(items), len(task.classes)), np.nan)
        if (
            tried := in_english(rows) & rows.target.isin(state["student/targets"]).to_numpy()
        ).any():
            scores[tried] = self.student_scores(rows[tried], state)
        if (asked := ~(margins(scores) >= state["student/margin"])).any():
            scores[asked] = self.ask(task, state, items[asked])
        return scores


def in_english(rows: pd.DataFrame) -> np.ndarray:
    """The student reads no other language. Rows have none where the model reads only English."""
    return np.broadcast_to(rows.get("language", ENGLISH) == ENGLISH, len(rows))


def keys_of(task: TextTask, items: np.ndarray) -> np.ndarray:
    digests = (key_of(pair)[:8] for pair in pairs_of(task, items, history=False))
    return np.frombuffer(b"".join(digests), np.int64)


def terms_of(rows: pd.DataFrame, characters: int | None) -> sparse.csr_array:
    """Which terms each `text` has in its first `characters`. Each `target` has its own columns."""
    from sklearn.feature_extraction.text import HashingVectorizer  # It loads slowly.

    views = (HashingVectorizer(**view).transform(rows.text.str[:characters]) for view in _VIEWS)
    found = sparse.csr_array(sum(views), dtype=np.float32)
    shifts = np.array([zlib.crc32(target.encode()) for target in rows.target]) % _BUCKETS
    columns = (found.indices + shifts.repeat(np.diff(found.indptr))) % _BUCKETS
    return sparse.csr_array((found.data, columns.astype(np.int32), found.indptr), found.shape)


def weighted(terms: sparse.csr_array, idf: np.ndarray) -> sparse.csr_array:
    terms = terms.multiply(idf).tocsr()
    return terms.multiply(1 / np.sqrt(terms.power(2).sum(axis=1) + 1e-9)[:, None]).tocsr()


def margins(scores: np.ndarray) -> np.ndarray:
    """How far each row's likeliest class is ahead of the next."""
    return np.asarray(np.diff(np.sort(scores, axis=1)[:, -2:], axis=1)[:, 0])
