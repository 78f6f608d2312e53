"""Refuses to apply a pretrained model to a language that it cannot read."""

import random
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from huggingface_hub import metadata_load

from stanceflow.encoding.backbones import Backbone
from stanceflow.encoding.languages import by_language, code_of, language_of, main_language_outside
from stanceflow.encoding.pins import pin_of
from stanceflow.errors import UserError
from stanceflow.files import read_json
from stanceflow.schema import as_list

_MOST_UNKNOWN = 0.1  # The share of tokens that a tokenizer may have no entry for.
_PASSAGES, _PASSAGE_WORDS, _ONE_LANGUAGE = 20, 40, 0.9


def check_readable(backbone: Backbone, texts: Iterable[str], declared: str | None = None) -> None:
    """Raise a UserError if most of the texts are in languages that the model cannot read.

    Its languages come from `resources/backbones.yaml`, else from its model card. If neither lists
    them, or the model is `multilingual`, its tokenizer decides. `declared` is the dataset's own
    word for its language, if it has one.
    """
    groups, stated = by_language(texts, declared), _stated_languages(backbone)
    known = set(map(code_of, stated))
    if main_language_outside(groups, known) and (not stated or "multilingual" in stated):
        known |= _covered_languages(backbone, groups)
    if language := main_language_outside(groups, known):
        advice = (
            "Use an LLM, or train `tfidf` on labelled texts."
            if "multilingual" in stated
            else "The general model, which is the default, reads most languages. With labelled "
            f"texts in {language}, train `adapted` or `tfidf`. Or swap in a backbone that reads "
            f"them, as in `backbones: {{{_swap(backbone)}}}`."
        )
        raise UserError(
            f"These texts are in {language}, which {backbone.name} cannot read. {advice} If the "
            "language was misjudged, name it in the environment, as in STANCEFLOW_LANGUAGE=en."
        )


def _stated_languages(backbone: Backbone) -> list[str]:
    if listed := pin_of(backbone.name):
        return listed.languages
    card = backbone.folder / "README.md"
    stated = (metadata_load(card) or {}).get("language") if card.exists() else None
    # YAML reads Norwegian's `no` as false.
    codes = ["no" if each is False else str(each) for each in as_list(stated) or []]
    return codes if any(map(code_of, codes)) else []


def _covered_languages(backbone: Backbone, groups: dict[str, list[str]]) -> set[str]:
    """The languages of `groups` that the tokenizer has tokens for."""
    (tokenizer, only), covered = _vocabulary(backbone), set()
    for code, texts in groups.items():
        tokens = tokenizer.tokenize(" ".join(texts))
        if only in ("", code) and tokens.count(tokenizer.unk_token) <= _MOST_UNKNOWN * len(tokens):
            covered.add(code)
    return covered


@lru_cache(maxsize=1)  # A multilingual one takes seconds to load, and each `predict` may ask.
def _vocabulary(backbone: Backbone) -> tuple[Any, str]:
    """Its tokenizer, and the one language of nearly all its words, or "" if it has several."""
    from transformers import AutoTokenizer  # Slow to import, and seldom needed.

    tokenizer = AutoTokenizer.from_pretrained(backbone.folder)
    drawn = random.Random(0).choices(range(len(tokenizer)), k=_PASSAGES * _PASSAGE_WORDS)
    words = tokenizer.batch_decode([[token] for token in drawn], skip_special_tokens=True)
    passages = (" ".join(words[n::_PASSAGES]).replace("##", "") for n in range(_PASSAGES))
    code, count = Counter(map(language_of, passages)).most_common(1)[0]
    return tokenizer, code if count >= _ONE_LANGUAGE * _PASSAGES else ""


def _swap(backbone: Backbone) -> str:
    """The entry for `backbones` that names a multilingual model of the same kind."""
    labels = read_json(backbone.folder / "config.json").get("id2label", {}).values()
    if "entailment" in map(str.casefold, labels):
        other = "MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7"
    elif (backbone.folder / "sentence_bert_config.json").exists():
        other = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
    else:
        other = "FacebookAI/xlm-roberta-base"
    return f"{backbone.name}: {other}"
