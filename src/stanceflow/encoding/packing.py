"""Run BERT-style layers on real tokens only.

Between the embeddings and the output, a batch's texts lie end to end in one row, and attention is
taken within each text. The network's inputs, outputs and parameters stay as they are.
"""

from functools import partial
from typing import Any

import torch
from torch import Tensor, nn
from transformers import AttentionInterface

from stanceflow.encoding.dropout import dropout, use_quick_dropout

_PACKED = "packed"
# These add positions in their embeddings, so their layers need not know where a token stands.
_MODELS = {"BertModel", "RobertaModel", "XLMRobertaModel"}

Call = tuple[tuple[Any, ...], dict[str, Any]]


def drop_padding(network: nn.Module, first_token_only: bool = False) -> None:
    """Switch the transformers in `network` that allow it, in place.

    With `first_token_only`, their output is that one token of each text, which saves most of the
    last layer's work.
    """
    models: list[Any] = [each for each in network.modules() if type(each).__name__ in _MODELS]
    for model in models:
        # Inside an EncoderDecoderModel, the layers keep another config, and would not be switched.
        switchable = model.encoder.config is model.config and not model.config.is_decoder
        if switchable and not drops_padding(model):
            model.set_attn_implementation(_PACKED)
            model.register_forward_pre_hook(_pass_mask_on, with_kwargs=True)
            model.encoder.register_forward_pre_hook(_pack, with_kwargs=True)
            use_quick_dropout(model)
            _gather_gradient(model.get_input_embeddings())
            if first_token_only:
                last = model.encoder.layer[-1]
                last.forward = partial(_first_tokens, last)
            else:
                model.encoder.register_forward_hook(_unpack, with_kwargs=True)


def drops_padding(network: nn.Module) -> bool:
    configs = [getattr(module, "config", None) for module in network.modules()]
    return {config._attn_implementation for config in configs if config} == {_PACKED}


def _pass_mask_on(_: nn.Module, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Call:
    return args, kwargs | {"real": kwargs.get("attention_mask"), "attention_mask": None}


def _pack(_: nn.Module, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Call:
    states, mask = args[0], kwargs["real"]
    real = torch.ones(states.shape[:2], dtype=torch.bool) if mask is None else mask.bool()
    return (states[real][None],), kwargs | {"real": real, "lengths": real.sum(1).tolist()}


def _unpack(_: nn.Module, args: tuple[Any, ...], kwargs: dict[str, Any], output: Any) -> Any:
    packed, real = output.last_hidden_state[0], kwargs["real"]
    padded = packed.new_zeros(*real.shape, packed.shape[1])
    output.last_hidden_state = padded.index_put((real,), packed)
    return output


def _first_tokens(layer: Any, states: Tensor, *_: Any, **given: Any) -> Tensor:
    """Run a layer on packed texts, and return the first token of each: (text, 1, width)."""
    firsts = torch.tensor([0, *given["lengths"][:-1]]).cumsum(0)
    attended = layer.attention.self(states, lengths=given["lengths"])[0]
    added = layer.attention.output(attended[0, firsts, None], states[0, firsts, None])
    output: Tensor = layer.feed_forward_chunk(added)
    return output


def _gather_gradient(words: nn.Embedding) -> None:
    """Add each pass's rows to one gradient, in place of filling a whole table for every pass."""

    def make_dense(weight: Tensor) -> None:
        weight.grad = None if weight.grad is None else weight.grad.to_dense()

    if words.weight.requires_grad:
        words.sparse = True
        words.weight.register_post_accumulate_grad_hook(make_dense)


def _attention(
    _: nn.Module, query: Tensor, key: Tensor, value: Tensor, mask: None, **given: Any
) -> tuple[Tensor, None]:
    texts = zip(*(part.split(given["lengths"], dim=2) for part in (query, key, value)), strict=True)
    attend = partial(_attend, scale=given["scaling"], rate=given["dropout"])
    return torch.cat([attend(*text).transpose(1, 2) for text in texts], dim=1), None


def _attend(query: Tensor, key: Tensor, value: Tensor, scale: float, rate: float) -> Tensor:
    if not rate:
        return nn.functional.scaled_dot_product_attention(query, key, value, scale=scale)
    return dropout((query * scale @ key.mT).softmax(dim=-1), rate) @ value


AttentionInterface.register(_PACKED, _attention)
