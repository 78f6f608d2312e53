"""Run BERT-style layers on real tokens only.

Between the embeddings and the output, a batch's texts lie end to end in one row, and attention is
taken within each text. The network's inputs, outputs and parameters stay as they are.
"""

from typing import Any

import torch
from torch import Tensor, nn
from transformers import AttentionInterface

_PACKED = "packed"
# These add positions in their embeddings, so their layers need not know where a token stands.
_MODELS = {"BertModel", "RobertaModel", "XLMRobertaModel"}

Call = tuple[tuple[Any, ...], dict[str, Any]]


def drop_padding(network: nn.Module) -> None:
    """Switch the transformers in `network` that allow it, in place."""
    models: list[Any] = [each for each in network.modules() if type(each).__name__ in _MODELS]
    for model in models:
        # Inside an EncoderDecoderModel, the layers keep another config, and would not be switched.
        switchable = model.encoder.config is model.config and not model.config.is_decoder
        if switchable and not drops_padding(model):
            model.set_attn_implementation(_PACKED)
            model.register_forward_pre_hook(_pass_mask_on, with_kwargs=True)
            model.encoder.register_forward_pre_hook(_pack, with_kwargs=True)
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


def _attention(
    _: nn.Module, query: Tensor, key: Tensor, value: Tensor, mask: None, **given: Any
) -> tuple[Tensor, None]:
    texts = zip(*(part.split(given["lengths"], dim=2) for part in (query, key, value)), strict=True)
    outputs = [
        nn.functional.scaled_dot_product_attention(
            q, k, v, dropout_p=given["dropout"], scale=given["scaling"]
        ).transpose(1, 2)
        for q, k, v in texts
    ]
    return torch.cat(outputs, dim=1), None


AttentionInterface.register(_PACKED, _attention)
