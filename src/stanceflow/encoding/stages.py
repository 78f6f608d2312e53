"""The vectors that user-stance methods can ask for under `needs`."""

from pathlib import Path

from stanceflow.corpus.interactions import Interactions
from stanceflow.encoding.cache import embed
from stanceflow.encoding.encoder import Pooling
from stanceflow.encoding.vectors import Vectors
from stanceflow.files import read_json
from stanceflow.sources.backbones import Backbone

TEXT_TOKENS = 256  # A.7.1
_DOCUMENT_POOLING: dict[str, Pooling] = {"document_means": "mean", "document_poolers": "pooler"}


def build_stage(stage: str, interactions: Interactions, backbone: Backbone, cache: Path) -> Vectors:
    if stage == "text_vectors":
        texts = [(text,) for text in interactions.texts()]
        return embed(texts, backbone, "mean", TEXT_TOKENS, cache)
    pooling = _DOCUMENT_POOLING[stage]
    return embed(interactions.documents(), backbone, pooling, _own_length(backbone), cache)


def _own_length(backbone: Backbone) -> int:
    """The length that a sentence encoder was published to read."""
    description = backbone.folder / "sentence_bert_config.json"
    return int(read_json(description).get("max_seq_length", 512)) if description.exists() else 512
