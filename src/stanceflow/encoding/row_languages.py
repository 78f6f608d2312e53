"""Decides the language of every row of a sheet, in a way that the order of its rows cannot change.

A row that is clearly in one language has it. A short or doubtful one has the language that it looks
like, if that is common in the sheet, and otherwise that of its thread or of the whole sheet.
"""

import re
from collections.abc import Iterable

import numpy as np
import pandas as pd

from stanceflow.encoding.languages import (
    ENGLISH,
    chances_of,
    codes,
    given_language,
    is_plainly_english,
    prose_of,
)
from stanceflow.job import progress

_SURE, _LIKELY = 80, 50  # Chances, in whole percent so that their sums are exact.
_NOT_ENGLISH = 0.005  # A chance of English below which a row is foreign.
# In bytes of letters. Less is asked of a foreign row, as a multilingual model reads English too.
_ENOUGH_ENGLISH, _ENOUGH_FOREIGN = 30, 20
_COMMON = 0.1  # The share of rows from which a language is one of the sheet's.
_ENGLISH_VOTES = 10  # What each row adds for English, which a sheet with no evidence is in.
# Other languages have "is", "to", "i" and "we" too.
_ONLY_ENGLISH = re.compile(r"\b(?:the|that|this|you|with|they|what|your|would|should|from|about)\b")
_OTHER_SCRIPT = re.compile(r"[^a-z]*[\u0370-\u1cff\u2e80-\ud7ff]{3}[^a-z]*")
_EVIDENCE = np.dtype([("guess", "u1"), ("chance", "u1"), ("size", "u2"), ("is_foreign", "?")])


def languages_of(
    texts: Iterable[str], threads: np.ndarray, declared: str | None = None
) -> pd.Categorical:
    """Return the code of each text's language. `threads` has a key for each text's thread."""
    if given := given_language(declared):
        return pd.Categorical.from_codes(np.zeros(len(threads), "int8"), [given])
    found = map(_evidence, progress(texts, "Finding languages", len(threads), "text"))
    rows = pd.DataFrame(np.fromiter(found, _EVIDENCE, len(threads))).assign(thread=threads)
    english, is_named = codes().index(ENGLISH), rows.chance >= _SURE
    is_english = (rows.guess == english) & is_named & (rows["size"] >= _ENOUGH_ENGLISH)

    votes = np.bincount(rows.guess, rows.chance, len(codes()))
    votes[english] += _LIKELY + _ENGLISH_VOTES * (~is_named).sum()
    clear, usual = rows[is_english | rows.is_foreign], int(votes.argmax())
    around = rows.thread.map(_by_thread(clear, usual)).fillna(usual)
    named = rows[is_named].groupby("guess")["size"].agg(["count", "sum"])
    is_common = (named["count"] >= _COMMON * is_named.sum()) & (named["sum"] >= _ENOUGH_ENGLISH)
    is_likely, is_mixed = rows.chance >= _LIKELY, rows.is_foreign.mean() >= _COMMON
    is_own = (
        is_english
        | (rows.is_foreign & is_named)
        | (is_likely & rows.guess.isin(named.index[is_common]))
        | ((around == english) & (rows.is_foreign | (is_likely & is_mixed)))
    )
    decided = rows.guess.where(is_own, around).astype(int)
    return pd.Categorical.from_codes(decided, codes()).remove_unused_categories()


def _evidence(text: str) -> tuple[int, int, int, bool]:
    prose = prose_of(text).lower()
    size = len("".join(filter(str.isalpha, prose)).encode())
    if _ONLY_ENGLISH.search(prose) and is_plainly_english(prose):  # This spares the identifier.
        return codes().index(ENGLISH), 100, size, False
    if not size:
        return 0, 0, 0, False
    chances = chances_of(prose)
    guess = max(chances, key=chances.__getitem__)
    is_enough = size >= _ENOUGH_FOREIGN or bool(_OTHER_SCRIPT.fullmatch(prose))
    is_foreign = is_enough and chances[ENGLISH] < _NOT_ENGLISH
    return codes().index(guess), int(100 * chances[guess]), size, is_foreign


def _by_thread(clear: pd.DataFrame, usual: int) -> pd.Series:
    """Each thread's main language, by its clear rows. The sheet's `usual` one wins a close vote."""
    votes = clear.astype({"chance": int}).groupby(["thread", "guess"], as_index=False).chance.sum()
    votes["chance"] += _LIKELY * (votes.guess == usual)
    main = votes.sort_values("chance", kind="stable").drop_duplicates("thread", keep="last")
    return main.set_index("thread").guess
