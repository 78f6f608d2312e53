"""Encode texts, skipping those that are in the cache and adding the others as they finish.

The cache is not a rule's output, so a failed or killed job keeps its vectors.
"""

import time
from collections.abc import Callable, Sequence
from functools import lru_cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

from stanceflow.encoding.adapter import Adapter
from stanceflow.encoding.backbones import Backbone
from stanceflow.encoding.device import device
from stanceflow.encoding.encoder import Encoder, Pooling
from stanceflow.encoding.entailment import Entailment
from stanceflow.encoding.pair_states import PairStates, StateChoices
from stanceflow.encoding.precision import precision
from stanceflow.encoding.vector_store import VectorStore
from stanceflow.encoding.vectors import Vectors, key_of
from stanceflow.files import StrPath
from stanceflow.job import log
from stanceflow.workflow.digests import fingerprint

SAVE_SECONDS = 2  # The most work that a kill can lose, beside the batch in hand.
Documents = Sequence[Sequence[str]]
AnyEncoder = Encoder | Entailment | PairStates


def embed(
    documents: Documents, backbone: Backbone, pooling: Pooling, max_tokens: int, cache: StrPath
) -> Vectors:
    return _encode(documents, cache, Encoder, backbone, pooling, max_tokens)


def entail(
    pairs: Documents, backbone: Backbone, max_tokens: int, label: str, cache: StrPath
) -> Vectors:
    return _encode(pairs, cache, Entailment, backbone, max_tokens, label)


def pair_states(
    pairs: Documents,
    backbone: Backbone,
    max_tokens: int,
    hypothesis: str,
    states: StateChoices,
    adapter: Adapter,
    cache: StrPath,
) -> Vectors:
    settings = max_tokens, hypothesis, states, precision(), adapter
    return _encode(pairs, cache, PairStates, backbone, *settings)


def _encode(
    documents: Documents,
    cache: StrPath,
    model: Callable[..., AnyEncoder],
    backbone: Backbone,
    *settings: Any,
) -> Vectors:
    """With "" as the cache, nothing is read from disk or written to it."""
    identity = [
        *(backbone.revision, *map(str, settings), device().type),
        *(fingerprint(model.__module__), version("transformers")),
    ]
    store = VectorStore(Path(cache), key_of(identity).hex()) if cache else None
    wanted = {key_of(document): document for document in documents}
    known, unsaved = store.find(wanted) if store else Vectors(), Vectors()
    missing = [key for key in wanted if key not in known]
    log.debug("%d of %d texts are in the cache", len(known), len(wanted))

    def save() -> None:
        if store:
            store.add(unsaved)
        known.update(unsaved)
        unsaved.clear()

    if missing:
        encoder, saved_at = _loaded(model, backbone, *settings), time.monotonic()
        try:
            for batch, vectors in encoder.batches([wanted[key] for key in missing]):
                unsaved.update(zip((missing[position] for position in batch), vectors, strict=True))
                if time.monotonic() - saved_at >= SAVE_SECONDS:
                    save()
                    saved_at = time.monotonic()
        finally:
            save()
    return Vectors({key: known[key] for key in wanted})


@lru_cache(maxsize=3)  # A batch may need the large model, the multilingual one and a third.
def _loaded(model: Callable[..., AnyEncoder], *arguments: Any) -> AnyEncoder:
    return model(*arguments)
