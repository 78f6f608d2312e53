"""Pooled hidden states of an NLI model, for pairs of a text and a target."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from math import ceil
from typing import Any

import numpy as np
import torch
from torch import Tensor
from transformers import AutoConfig, AutoModelForSequenceClassification

from stanceflow.encoding.accelerate.deberta import ALIGNED, deberta_layers
from stanceflow.encoding.accelerate.int8 import Int8Linear
from stanceflow.encoding.accelerate.low_rank import merge
from stanceflow.encoding.adapter import Adapter
from stanceflow.encoding.backbones import Backbone
from stanceflow.encoding.device import autocast, device, from_device, on_gpu, to_device
from stanceflow.encoding.pair_tokens import SPANS, Pair, PairTokens, Row, Span
from stanceflow.encoding.precision import Precision
from stanceflow.encoding.tokens import by_length, padded
from stanceflow.job import Progress

# Each is a share of the depth, and the tokens whose states are averaged in that layer.
StateChoices = tuple[tuple[float, Span], ...]

# Int8 layers measure the usual size of each channel on these.
_CALIBRATION = [
    ("Cycle lanes make our streets safer, and they cost very little to build.", "cycle lanes"),
    ("@mayor you LIED to us again!!! 3 years and nothing done #resign #NoMore", "Mayor Jones"),
    ("lol i dunno, had pizza for lunch and it's raining :) https://t.co/x1", "a sugar tax"),
    (
        "The 2019 report found that 42% of pupils (about 1.3 million) did no better. Why, then, "
        'should parents pay? Critics call it "a waste"; I would not go so far, but I have doubts.',
        "We should ban homework in primary schools",
    ),
    ("Thank God for the nurses. So proud of them, and I hope that they win.", "the strike"),
]


class PairLayers:
    """The lowest layers of a DeBERTa-v3, with an adapter merged into them."""

    def __init__(
        self,
        backbone: Backbone,
        tokens: PairTokens,
        depth: int,
        precision: Precision,
        adapter: Adapter,
    ) -> None:
        self._tokens, body = tokens, load_body(backbone, depth, precision.dtype, adapter)
        # Saved models with no adapter were fitted to the processor's own rounding.
        int8 = partial(Int8Linear, portable=bool(adapter)) if precision.int8 else None
        with torch.no_grad():
            self._body = deberta_layers(body, tokens.longest, int8, on_gpu())
        self.padded = self._body.padded
        del body  # So that each layer's weights are freed once they are in int8.
        if precision.int8:
            list(self.states(tokens.rows(_CALIBRATION)))

    def batches(self, pairs: Sequence[Pair]) -> Iterator[tuple[np.ndarray, list[Row]]]:
        """Yield positions in `pairs`, and their rows of tokens."""
        rows = self._tokens.rows(pairs)
        lengths = np.array([len(row.tokens) for row in rows])
        meter = Progress("Reading texts", int(lengths.sum()), "token")
        for batch in by_length(lengths, packed=not self.padded):
            yield batch, [rows[position] for position in batch]
            meter.advance(int(lengths[batch].sum()))

    @torch.no_grad()
    def states(self, rows: Sequence[Row]) -> Iterator[Tensor]:
        """Yield each layer's output. Texts lie end to end, each in the same room if `padded`."""
        ids = [row.tokens for row in rows]
        if self.padded:
            tokens = padded(ids, self._tokens.padding, ALIGNED).flatten()
        else:
            tokens = to_device(np.concatenate(ids))
        with autocast(wanted=False):  # The weights are in the chosen precision already.
            yield from self._body.states(tokens, list(map(len, ids)))


class PairStates:
    """For a DeBERTa-v3 that was trained on inference. No layer above the kept ones is run."""

    def __init__(
        self,
        backbone: Backbone,
        max_tokens: int,
        hypothesis: str,
        states: StateChoices,
        precision: Precision,
        adapter: Adapter,
    ) -> None:
        self._kept = kept_layers(backbone, states)
        tokens = PairTokens(backbone, max_tokens, hypothesis)
        self._layers = PairLayers(backbone, tokens, max(self._kept)[0], precision, adapter)

    def batches(self, pairs: Sequence[Pair]) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """Yield positions in `pairs`, and their joined states in float16."""
        batches = self._layers.batches(pairs)
        return from_device((batch, self._vectors(rows)) for batch, rows in batches)

    def _vectors(self, rows: list[Row]) -> Tensor:
        layers, spans = enumerate(self._layers.states(rows), start=1), [row.spans for row in rows]
        return span_means(layers, spans, self._kept, self._layers.padded).half()


def kept_layers(backbone: Backbone, states: StateChoices) -> list[tuple[int, Span]]:
    """Turn shares of the depth into layers, which count from 1."""
    layers = AutoConfig.from_pretrained(backbone.folder).num_hidden_layers
    return [(ceil(depth * layers), span) for depth, span in states]


def load_body(backbone: Backbone, depth: int, dtype: torch.dtype, adapter: Adapter) -> Any:
    network = AutoModelForSequenceClassification.from_pretrained(backbone.folder, dtype=dtype)
    del network.base_model.encoder.layer[depth:]
    merge(adapter, network.base_model)
    return network.base_model.eval().to(device())


def span_means(
    layers: Iterable[tuple[int, Tensor]],
    spans: Sequence[Any],
    kept: list[tuple[int, Span]],
    is_padded: bool,
) -> Tensor:
    """Return each text's mean states in the `kept` layers and spans, end to end."""
    if is_padded:  # Each text's spans weigh its own row: (text, span, token).
        groups, count = padded(spans, -1, ALIGNED)[:, None], len(SPANS)
    else:  # Every text's spans weigh the one row: (text and span, token).
        count = len(spans) * len(SPANS)
        firsts = np.repeat(np.arange(0, count, len(SPANS)), list(map(len, spans)))
        groups = to_device(firsts + np.concatenate(spans))
    members = torch.arange(count, device=device())[:, None] == groups
    weights = members / members.sum(dim=-1, keepdim=True).clamp(min=1)
    means: dict[int, Tensor] = {}
    for layer, states in layers:
        if layer in dict(kept):
            states = states.float().view(*weights.shape[:-2], weights.shape[-1], -1)
            means[layer] = (weights @ states).view(len(spans), len(SPANS), -1)
    return torch.cat([means[layer][:, SPANS.index(span)] for layer, span in kept], dim=1)
