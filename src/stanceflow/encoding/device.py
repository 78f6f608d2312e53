"""Where encoders run: a GPU with mixed precision if there is one, else the CPU in float32."""

import torch
from torch import nn

from stanceflow.encoding.distances import drop_far_positions
from stanceflow.encoding.linear import use_onednn
from stanceflow.encoding.packing import drop_padding

DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")
# Tokens per forward pass. On a CPU, small batches stay in its cache.
BATCH_TOKENS = 16_384 if DEVICE.type == "cuda" else 1_024


def place(network: nn.Module) -> None:
    if DEVICE.type == "cpu":
        use_onednn(network)
        drop_padding(network)
        drop_far_positions(network)
    network.to(DEVICE)


def autocast() -> torch.autocast:
    """bfloat16 needs no loss scaling. GPUs that lack it keep float32."""
    mixed = DEVICE.type == "cuda" and torch.cuda.is_bf16_supported(including_emulation=False)
    return torch.autocast(DEVICE.type, dtype=torch.bfloat16, enabled=mixed)
