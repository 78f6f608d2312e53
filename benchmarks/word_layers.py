"""The word models' LSTM and convolution, forwards and backwards, beside torch's own layers.

The batch is drawn from the training texts of MT-CSD's SpaceX, with BERT-base's word vectors.
"""

from collections.abc import Callable
from functools import partial

import torch
from common import PLAN, options, snakemake, timed
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence

from stanceflow.methods.texts.words.layers import Words, convolve, run_lstm
from stanceflow.runs.loading import start
from stanceflow.tasks.texts import TextTask

torch.set_num_threads(1)
size, dataset = options(__doc__, texts=32).texts, PLAN.text_datasets["mtcsd.spacex"]
lstm, convolution = nn.LSTM(768, 128, bidirectional=True), nn.Conv1d(768, 100, 4)


def torch_lstm(words: Words) -> Tensor:
    lengths = words.real.sum(dim=1)
    packed = pack_padded_sequence(words.vectors, lengths, batch_first=True, enforce_sorted=False)
    return lstm(packed)[1][0]


def seconds(layer: Callable[[Words], Tensor], batch: Callable[[], Words]) -> float:
    return min(timed(lambda: layer(batch()).sum().backward())[1] for _ in range(3))


LAYERS = {
    "LSTM": (lambda words: run_lstm(lstm, words)[1][0], torch_lstm),
    "Convolution": (
        lambda words: convolve(convolution, words, 4)[0],
        lambda words: convolution(words.vectors.mT),
    ),
}

for row in ("bilstm", "bilstm_history"):
    variant = PLAN.text_variants[row]
    inputs = variant.inputs(dataset, "threads")
    snakemake(inputs["task"], *inputs["backbones"])
    task, spec = TextTask.read(inputs["corpus"], inputs["task"]), variant.spec(dataset)
    method = start(spec, spec.candidates[0], 42)
    method.prepared = method.prepare(task)
    items = torch.randperm(len(task.train), generator=torch.manual_seed(0))[:size].numpy()
    batch = partial(method.classifier(task).text, task.train[items])
    for name, pair in LAYERS.items():
        ours, theirs = (seconds(layer, batch) for layer in pair)
        print(f"{name}, as {row} reads the texts: {ours:.2f} s, against torch's {theirs:.2f} s")
