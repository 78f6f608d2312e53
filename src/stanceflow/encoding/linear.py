"""Large matrix products through oneDNN.

PyTorch sends float32 products to MKL, which leaves much of an AMD processor unused. oneDNN, which
ships with it, does the same float32 arithmetic with the widest instructions on any x86-64 one.
"""

import platform

import torch
from torch import Tensor, nn

_USABLE = torch.backends.mkldnn.is_available() and platform.machine() == "x86_64"
_WORTH_CONVERTING = (
    2**24
)  # Multiplications; below this, copying the input costs more than it saves.


class _Linear(nn.Linear):
    def forward(self, input: Tensor) -> Tensor:
        large = self.out_features >= 64 and input.numel() * self.out_features >= _WORTH_CONVERTING
        float32 = input.dtype == torch.float32 and not torch.is_autocast_enabled("cpu")
        if large and input.is_cpu and float32:
            rows = input.reshape(-1, self.in_features).contiguous().to_mkldnn()
            return super().forward(rows).to_dense().view(*input.shape[:-1], -1)
        return super().forward(input)


def use_onednn(network: nn.Module) -> None:
    """Switch the network's linear layers in place. Their parameters and names stay as they are."""
    for module in network.modules():
        if _USABLE and type(module) is nn.Linear:
            module.__class__ = _Linear
