"""Chooses where encoders run, from the environment variable STANCEFLOW_DEVICE.

`auto`, the default, takes a GPU if this torch can run on it, and otherwise the CPU. `cpu` and
`cuda` insist on one. The configuration's `device` sets the variable for every job.
"""

import os
from functools import cache

import torch
from torch import nn

from stanceflow.encoding.distances import drop_far_positions
from stanceflow.encoding.linear import use_onednn
from stanceflow.encoding.packing import drop_padding
from stanceflow.errors import UserError, unknown
from stanceflow.job import log

_CHOICES = ["auto", "cpu", "cuda"]

# On a GPU, transformers would download unpinned kernels, and fail on a node with no network.
os.environ.setdefault("USE_HUB_KERNELS", "NO")


def device() -> torch.device:
    return _choose(os.environ.get("STANCEFLOW_DEVICE") or "auto")


def device_name() -> str:
    """Return "cpu", or "cuda" with the GPU's model, for the run record."""
    return f"cuda ({torch.cuda.get_device_name()})" if device().type == "cuda" else "cpu"


def batch_tokens() -> int:
    """Return the tokens of one forward pass. On a CPU, small batches stay in its cache."""
    return 16_384 if device().type == "cuda" else 1_024


def place(network: nn.Module, first_token_only: bool = False) -> None:
    """Move a network to the device. On the CPU, switch it to faster layers with the same result."""
    _announce(device_name())
    if device().type == "cpu":
        use_onednn(network)
        drop_padding(network, first_token_only)
        drop_far_positions(network)
    network.to(device())


def autocast(wanted: bool = True) -> torch.autocast:
    """Compute in bfloat16 on a GPU that has it, if that is `wanted`, and otherwise in float32."""
    on_gpu = device().type == "cuda"
    mixed = wanted and on_gpu and torch.cuda.is_bf16_supported(including_emulation=False)
    return torch.autocast(device().type, dtype=torch.bfloat16, enabled=mixed)


@cache
def _choose(asked: str) -> torch.device:
    if asked not in _CHOICES:
        raise UserError(f"In STANCEFLOW_DEVICE: {unknown('device', asked, _CHOICES)}")
    if asked == "cpu" or (asked == "auto" and not torch.cuda.is_available()):
        return torch.device("cpu")
    fault = _gpu_fault() if torch.cuda.is_available() else "it finds none"
    if not fault:
        return torch.device("cuda")
    problem = f"torch {torch.__version__} cannot run on a GPU here ({fault})"
    if asked == "cuda":
        raise UserError(
            f"The device is set to cuda, but {problem}. Install a torch that was built for your "
            "GPU and its driver, or set the device to auto or cpu."
        )
    log.warning("Falling back to the CPU, as %s.", problem)
    return torch.device("cpu")


def _gpu_fault() -> str:
    """Run a tiny kernel, since torch also lists GPUs for which it has no code. Empty if it ran."""
    try:
        ones = torch.ones(2, 2, device="cuda")
        (ones @ ones).sum().item()
    except (RuntimeError, torch.cuda.DeferredCudaCallError) as error:
        return str(error).strip().partition("\n")[0] or type(error).__name__
    return ""


@cache
def _announce(name: str) -> None:
    log.info("Device: %s", name)
