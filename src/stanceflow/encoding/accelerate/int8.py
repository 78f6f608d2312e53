"""A linear layer that multiplies in 8-bit integers, through oneDNN.

torch's own dynamic quantisation has one scale for a whole batch, which ruins DeBERTa, as a few of
its channels are far larger than the rest. Here each token and each output has its own scale, and
SmoothQuant (Xiao et al., 2023) first moves half of each channel's size into the weights. So a
token's result does not depend on the rest of its batch.
"""

from collections.abc import Callable
from functools import cache

import torch
from torch import Tensor, nn

from stanceflow.encoding.accelerate.checks import agrees, processor_has

_LARGEST = 126  # One under the limit, so that no rounding can pass it.
_ZERO = 128  # oneDNN is fastest with unsigned inputs.
_TINY = 1e-4

Rounding = Callable[[nn.Linear], nn.Module] | None  # What makes a layer's int8 form, if any.


class Int8Linear(nn.Module):
    """The first input that it gets calibrates it, so that should always be the same one.

    If it is `portable`, its weights are rounded alike on every processor, which costs them a bit.
    That is won back by taking each channel's mean out of the input, and into the bias.
    """

    def __init__(self, linear: nn.Linear, portable: bool = True) -> None:
        super().__init__()
        self._portable = portable
        self._waiting, self._bias = [linear.weight], linear.bias.detach()

    def forward(self, tokens: Tensor) -> Tensor:
        if self._waiting:
            self._quantise(self._waiting.pop().float(), tokens)
        tokens = torch.addcmul(self._shift, tokens, self._smoothing)
        step = torch.maximum(tokens.amax(dim=1), -tokens.amin(dim=1)).clamp_(min=_TINY) / _LARGEST
        whole = tokens.div_(step[:, None]).round_().to(torch.int8)
        unsigned = whole.view(torch.uint8).bitwise_xor_(_ZERO)
        product = torch.ops.onednn.qlinear_pointwise(
            *(unsigned, 1.0, _ZERO, self._packed, self._steps, self._zeros),
            *(None, 1.0, 0, tokens.dtype, "none", [], ""),
        )
        return torch.addcmul(self._bias, product, step[:, None], out=product)

    def _quantise(self, weight: Tensor, sample: Tensor) -> None:
        mean = sample.float().mean(dim=0) * self._portable
        self._bias = torch.addmv(self._bias, weight, mean)
        weights, inputs = (each.square().mean(dim=0).sqrt() for each in (weight, sample - mean))
        # A channel that is quiet in the sample may not be in other texts, hence the floor.
        smoothing = (weights + _TINY) / (inputs + inputs.mean() + _TINY)
        self._smoothing = smoothing.sqrt().to(sample.dtype)
        self._shift, weight = -mean * self._smoothing, weight / self._smoothing
        # Without VNNI, two products are added in 16 bits, which has room for weights of 7.
        has_room = processor_has("avx512_vnni", "avx_vnni") and not self._portable
        largest = _LARGEST if has_room else _LARGEST // 2
        self._steps = weight.abs().amax(dim=1).clamp(min=_TINY) / largest
        self._zeros = torch.zeros(len(weight), dtype=torch.long)
        whole = weight.div_(self._steps[:, None]).round_().to(torch.int8)
        self._packed = torch.ops.onednn.qlinear_prepack(whole, [1024, whole.shape[1]])


@cache
def int8_fits() -> bool:
    def outputs() -> tuple[Tensor, Tensor]:
        layer, rows = nn.Linear(64, 64), torch.randn(8, 64)
        return layer(rows), Int8Linear(layer)(rows)

    return processor_has("avx2") and agrees("the int8 layer", outputs, error=0.1)
