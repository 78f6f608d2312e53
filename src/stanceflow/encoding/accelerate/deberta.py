"""DeBERTa-v3's layers, without dropout. In float32 they give what transformers' layers give.

On a CPU, the texts of a batch lie end to end, with no padding. On a GPU they are padded to one
length, so that attention is one call. The keys and queries of the relative positions do not depend
on the text, so they are computed once.
"""

from collections.abc import Iterator
from functools import cache
from itertools import groupby
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from transformers import AutoConfig

from stanceflow.encoding.accelerate.checks import agrees, tiny_deberta
from stanceflow.encoding.accelerate.int8 import Rounding
from stanceflow.encoding.accelerate.linear import use_onednn
from stanceflow.encoding.backbones import Backbone

ALIGNED = 8  # A GPU's fast kernels need sizes that are a multiple of this.


def is_deberta_v3(backbone: Backbone) -> bool:
    config = AutoConfig.from_pretrained(backbone.folder)
    return bool(
        config.model_type == "deberta-v2"
        and config.relative_attention
        and getattr(config, "share_att_key", False)
        and getattr(config, "position_buckets", 0) > 0
        and set(config.pos_att_type) == {"c2p", "p2c"}
        and not (config.position_biased_input or config.type_vocab_size)
        and not getattr(config, "conv_kernel_size", 0)
    )


def deberta_layers(
    body: Any, longest: int, int8: Rounding, padded: bool
) -> "Deberta | PlainDeberta":
    """Take over the weights of transformers' `DebertaV2Model`, for texts of up to `longest`."""
    return Deberta(body, longest, int8, padded) if _fits(padded) else PlainDeberta(body)


class PlainDeberta:
    """transformers' own layers, behind the same call."""

    padded = True

    def __init__(self, body: Any) -> None:
        self._body = body

    def states(self, tokens: Tensor, lengths: list[int]) -> Iterator[Tensor]:
        real = _real(tokens, lengths)
        output = self._body(tokens.view_as(real), real.long(), output_hidden_states=True)
        return (states.flatten(0, 1) for states in output.hidden_states[1:])


class Deberta:
    def __init__(
        self, body: Any, longest: int, int8: Rounding = None, padded: bool = False
    ) -> None:
        from transformers.models.deberta_v2.modeling_deberta_v2 import make_log_bucket_position

        encoder, self._embeddings, self.padded = body.encoder, body.embeddings, padded
        span, far = encoder.position_buckets, encoder.max_relative_positions
        longest += ALIGNED * padded
        distances = torch.arange(1 - longest, longest, device=body.device)
        rows = (make_log_bucket_position(distances, span, far).long() + span).clamp(0, 2 * span - 1)
        used, rows = rows.unique(return_inverse=True)
        positions = encoder.get_rel_embedding()[used]
        self.layers = [_Layer(layer, positions, rows, int8) for layer in encoder.layer]

    def states(self, tokens: Tensor, lengths: list[int]) -> Iterator[Tensor]:
        """Yield each layer's output, with a row for each of `tokens`, which is flat.

        If it is `padded`, every text has the same room there. If not, equal lengths are best
        adjacent.
        """
        embedded = self._embeddings.LayerNorm(self._embeddings.word_embeddings(tokens))
        return self.states_from(embedded, lengths)

    def states_from(self, states: Tensor, lengths: list[int]) -> Iterator[Tensor]:
        """The same, given the input of the first layer."""
        shapes, mask = [(len(list(same)), length) for length, same in groupby(lengths)], None
        if self.padded:
            real = _real(states, lengths)
            shapes, mask = [(len(real), real.shape[1])], real[:, None].to(states.dtype).log()
        for layer in self.layers:
            yield (states := layer(states, shapes, mask))


def _real(tokens: Tensor, lengths: list[int]) -> Tensor:
    real = np.arange(len(tokens) // len(lengths)) < np.array(lengths)[:, None]
    return torch.from_numpy(real).to(tokens.device, non_blocking=True)


@cache
def _fits(padded: bool) -> bool:
    def outputs() -> tuple[Tensor, Tensor]:
        body, tokens = tiny_deberta(), torch.randint(1, 99, (24,))
        *_, fast = Deberta(body, 24, padded=padded).states(tokens, [24])
        return body(tokens[None])[0][0], fast

    return agrees("Stanceflow's DeBERTa", outputs)


class _Layer(nn.Module):
    def __init__(self, layer: Any, positions: Tensor, rows: Tensor, int8: Rounding) -> None:
        super().__init__()
        attention = layer.attention.self
        self.heads = attention.num_attention_heads
        self.scale = (3 * attention.attention_head_size) ** -0.5

        def by_head(name: str) -> Tensor:
            projection = getattr(attention, name if attention.share_att_key else f"pos_{name}")
            return (self.scale * projection(positions))[rows].unflatten(1, (self.heads, -1))

        self.position_keys = by_head("key_proj").flip(0).transpose(0, 1).contiguous()
        self.position_queries = by_head("query_proj").transpose(0, 1).contiguous()
        projections = _joined(attention.query_proj, attention.key_proj, attention.value_proj)
        dense = [each.dense for each in (layer.attention.output, layer.intermediate, layer.output)]
        self.project, self.mix, self.widen, self.narrow = (
            int8(each) if int8 else each for each in (projections, *dense)
        )
        self.activation = layer.intermediate.intermediate_act_fn
        self.first_norm, self.second_norm = layer.attention.output.LayerNorm, layer.output.LayerNorm
        use_onednn(self)

    def forward(self, states: Tensor, shapes: list[tuple[int, int]], mask: Tensor | None) -> Tensor:
        groups = self.project(states).split([texts * length for texts, length in shapes])
        each = [self._attend(*group, mask) for group in zip(groups, shapes, strict=True)]
        attended = each[0] if len(each) == 1 else torch.cat(each)
        states = self.first_norm(self.mix(attended).add_(states))
        changes = self.narrow(self.activation(self.widen(states)))
        return torch.as_tensor(self.second_norm(changes.add_(states)))

    def _attend(self, projected: Tensor, shape: tuple[int, int], mask: Tensor | None) -> Tensor:
        """Disentangled attention (He et al., 2021, Eq. 4) within texts of one length."""
        query, key, value = projected.view(*shape, 3, self.heads, -1).permute(2, 3, 0, 1, 4)
        width = 2 * shape[1] - (mask is None)  # One more than is needed keeps it aligned.
        bias = _by_distance(query, self.position_keys, width)
        bias = bias + _by_distance(key, self.position_queries, width).mT
        if mask is not None:
            bias.add_(mask)
        attended = nn.functional.scaled_dot_product_attention(
            query, key, value, attn_mask=bias, scale=self.scale
        )
        return attended.permute(1, 2, 0, 3).reshape(len(projected), -1)


def _by_distance(tokens: Tensor, positions: Tensor, width: int) -> Tensor:
    """At [head, text, i, j], token i times the position that is j - i after the middle one."""
    heads, texts, length, _ = tokens.shape
    near = positions.narrow(1, positions.shape[1] // 2 + 1 - length, width)
    products = torch.bmm(tokens.flatten(1, 2).contiguous(), near.contiguous().mT)
    strides = (texts * length * width, length * width, width - 1, 1)
    return products.as_strided((heads, texts, length, length), strides, length - 1)


def _joined(*parts: nn.Linear) -> nn.Linear:
    whole = nn.Linear(parts[0].in_features, sum(p.out_features for p in parts), device="meta")
    whole.weight = nn.Parameter(torch.cat([part.weight for part in parts]))
    whole.bias = nn.Parameter(torch.cat([part.bias for part in parts]))
    return whole
