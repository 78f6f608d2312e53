"""Each row's language, from its own text and from those around it."""

import numpy as np
import pytest

from stanceflow.encoding.row_languages import languages_of

ENGLISH = "I think that the new bridge is a terrible waste of our money"
GERMAN = "Die neue Brücke ist eine furchtbare Verschwendung von Steuergeld"
STRAYS = ["c'est la vie", "Hasta la vista, baby", "¯\\_(ツ)_/¯", "ಠ_ಠ", "lol", "", "12345"]


def found(texts, threads=None):
    return list(languages_of(texts, np.array(threads or range(len(texts)))))


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("Je suis tout à fait contre ce nouveau pont", "fr"),
        ("To jest dobre i tanie, i to mi się podoba", "pl"),
        ("Het is niet wat we willen of wat we nodig hebben", "nl"),
        ("Sipendi daraja hili jipya hata kidogo", "sw"),
        ("لا أوافق", "ar"),
        ("坚决反对", "zh"),
    ],
)
def test_a_clear_row_has_its_own_language_among_any_others(text, code):
    assert found([*[ENGLISH] * 20, text], [0] * 21) == [*["en"] * 20, code]


@pytest.mark.parametrize(("text", "code"), [(ENGLISH, "en"), (GERMAN, "de")])
def test_doubtful_rows_take_the_language_of_the_sheet(text, code):
    assert set(found([text, text, "Fridays for Future", *STRAYS])) == {code}


def test_a_thread_comes_before_the_sheet():
    texts = [ENGLISH, ENGLISH, "ok", GERMAN, "ok", "ok"]
    assert found(texts, [0, 0, 0, 1, 1, 2]) == ["en", "en", "en", "de", "de", "en"]


@pytest.mark.parametrize("other", ["Διαφωνώ απόλυτα", "坚决反对"])
def test_one_foreign_reply_does_not_change_a_threads_language(other):
    assert found([ENGLISH, other, "ok", "No."], [0] * 4)[2:] == ["en", "en"]


def test_short_rows_are_judged_together():
    assert set(found(["Nein", "Ja", "Unsinn!", "Bin dafür", "Auf keinen Fall"])) == {"de"}
    assert set(found(["no", "yes", "ok", "Ban cars.", "MAGA"])) == {"en"}


def test_the_order_of_rows_decides_nothing():
    texts = np.array([ENGLISH, GERMAN, "Nein danke", "I love it", *STRAYS] * 2)
    rng = np.random.default_rng(0)
    threads = rng.integers(6, size=len(texts))
    first = languages_of(texts, threads)
    for order in (rng.permutation(len(texts)) for _ in range(5)):
        assert list(languages_of(texts[order], -threads[order])) == list(first[order])
