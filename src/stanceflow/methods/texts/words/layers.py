"""An LSTM and convolutions over word vectors, with the results of torch's own and less work.

Nearly all of their arithmetic multiplies a word's vector by a matrix. Here that is done once for
each distinct word of a batch, and padding is never read.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import embedding, embedding_bag, linear, pad
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

Memory = tuple[Tensor, Tensor]  # An LSTM's hidden and cell states: (direction, item, width).


class Words(NamedTuple):
    """A batch of texts."""

    table: Tensor  # The vector of each distinct word. The first is zero, and is also the padding.
    places: Tensor  # (item, word): rows of the table.
    real: Tensor  # (item, word): what is not padding.

    @property
    def vectors(self) -> Tensor:
        return embedding(self.places, self.table)


def run_lstm(lstm: nn.LSTM, words: Words, start: Memory | None = None) -> tuple[Tensor, Memory]:
    """Return a BiLSTM's states at each real word, and the last state of each direction."""
    lengths = words.real.sum(dim=1, keepdim=True)
    mirror = (lengths - 1 - torch.arange(words.real.shape[1], device=lengths.device)).clamp(min=0)
    both = torch.stack([words.places, words.places.gather(1, mirror)], dim=2)
    packed = pack_padded_sequence(both, lengths[:, 0].cpu(), batch_first=True, enforce_sorted=False)
    inputs = [
        embedding(places, linear(words.table, weight, bias + other_bias))
        for places, (weight, _, bias, other_bias) in zip(
            packed.data.T, lstm.all_weights, strict=True
        )
    ]
    zeros = words.table.new_zeros(2, len(lengths), lstm.hidden_size)
    hidden, cell = (each[:, packed.sorted_indices] for each in start or (zeros, zeros))
    steps = torch.stack(inputs).split(packed.batch_sizes.tolist(), dim=1)
    hiddens, cells = _recur(
        steps, torch.stack([own[1].T for own in lstm.all_weights]), hidden, cell
    )
    numbers = torch.arange(len(packed.data), device=lengths.device)
    slots = pad_packed_sequence(packed._replace(data=numbers), batch_first=True)[0]
    states = [embedding(slots, hiddens[0]), embedding(slots.gather(1, mirror), hiddens[1])]
    last = slots.gather(1, lengths - 1)[:, 0]
    return torch.cat(states, dim=2) * words.real[..., None], (hiddens[:, last], cells[:, last])


def _recur(steps: Sequence[Tensor], weights: Tensor, hidden: Tensor, cell: Tensor) -> Memory:
    """Each step has what the words add to the gates, for the texts that have not ended yet."""
    hiddens, cells = [], []
    for step in steps:
        if step.shape[1] < hidden.shape[1]:
            hidden, cell = hidden[:, : step.shape[1]], cell[:, : step.shape[1]]
        entering, kept, new, shown = torch.baddbmm(step, hidden, weights).chunk(4, dim=2)
        cell = torch.addcmul(kept.sigmoid() * cell, entering.sigmoid(), new.tanh())
        hidden = shown.sigmoid() * cell.tanh()
        hiddens.append(hidden)
        cells.append(cell)
    return torch.cat(hiddens, dim=1), torch.cat(cells, dim=1)


def convolve(layer: Any, words: Words, shortest: int) -> tuple[Tensor, Tensor]:
    """Return a Conv1d's output at each window of each text, and the window's item.

    A text is first padded to `shortest` words.
    """
    size, lengths = layer.kernel_size[0], words.real.sum(dim=1, keepdim=True).clamp(min=shortest)
    windows = pad(words.places, (0, shortest - 1)).unfold(1, size, 1)
    inside = torch.arange(windows.shape[1], device=lengths.device) <= lengths - size
    products = linear(words.table, layer.weight.permute(2, 0, 1).flatten(0, 1))
    rows = windows[inside] * size + torch.arange(size, device=lengths.device)
    sums = embedding_bag(rows, products.view(-1, layer.out_channels), mode="sum")
    return sums + layer.bias, inside.nonzero()[:, 0]
