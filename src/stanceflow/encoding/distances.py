"""Spare DeBERTa the relative positions that a batch of short texts cannot have.

Each of its layers projects a vector for all 512 distances, and copies them for every text. Tokens
of a batch that is n long are under n apart, so the middle 2n vectors give the same result.
"""

from typing import Any

from torch import nn

from stanceflow.encoding.packing import Call


def drop_far_positions(network: nn.Module) -> None:
    """Switch the attention layers of `network` that allow it, in place."""
    for module in network.modules():
        layer = type(module).__name__ == "DisentangledSelfAttention"
        if layer and not hasattr(module, "full_span") and hasattr(module, "pos_ebd_size"):
            module.full_span = module.pos_ebd_size
            module.register_forward_pre_hook(_narrow, with_kwargs=True)


def _narrow(layer: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Call:
    middle = layer.full_span
    layer.pos_ebd_size = span = min(middle, args[0].shape[1])
    near = kwargs["rel_embeddings"][middle - span : middle + span]
    return args, kwargs | {"rel_embeddings": near}
