"""ACM-GNN (Luan et al., 2022), as in ControBench B.1.1.

    channels = W_low (A h),  W_high (h - A h),  W_identity h
    w        = softmax([sigmoid(a_c . channel_c) for each channel c] M / 3)
    h       <- ReLU(3 sum_c w_c channel_c)

A is the symmetrically normalised reply graph, with its repeated edges and replies to oneself.
"""

import torch
from torch import Tensor, nn

from stanceflow.methods.users.gnn.graph import InteractionGraph
from stanceflow.methods.users.gnn.homogeneous import Adjacency, UserNetwork, reply_edges
from stanceflow.methods.users.gnn.training import GraphMethod, Network

CHANNELS = 3
TEMPERATURE = 3


class AcmLayer(nn.Module):
    def __init__(self, adjacency: Adjacency, hidden: int) -> None:
        super().__init__()
        self.adjacency = adjacency
        self.filters = nn.ModuleList(nn.Linear(hidden, hidden, bias=False) for _ in range(CHANNELS))
        self.scores = nn.ModuleList(nn.Linear(hidden, 1, bias=False) for _ in range(CHANNELS))
        bound = CHANNELS**-0.5
        self.mixing = nn.Parameter(torch.empty(CHANNELS, CHANNELS).uniform_(-bound, bound))

    def forward(self, h: Tensor) -> Tensor:
        smooth = self.adjacency(h)
        channels = [f(x) for f, x in zip(self.filters, (smooth, h - smooth, h), strict=True)]
        scores = torch.cat([f(x) for f, x in zip(self.scores, channels, strict=True)], dim=1)
        weights = (scores.sigmoid() @ self.mixing / TEMPERATURE).softmax(dim=1)
        mixed = (weights.T.unsqueeze(-1) * torch.stack(channels)).sum(dim=0)
        return (CHANNELS * mixed).relu()


class AcmGnn(GraphMethod):
    def network(self, graph: InteractionGraph) -> Network:
        adjacency = Adjacency(reply_edges(graph), graph.size)
        return UserNetwork(graph, self.settings, lambda: AcmLayer(adjacency, self.settings.hidden))
