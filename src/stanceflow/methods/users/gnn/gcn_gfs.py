"""GCN with graph feature separation (Zheng et al., 2025), as in ControBench B.1.1.

A feature's informativeness (TFI) is the sum over classes of |Pearson correlation| between its
one-hop aggregate A x and membership of the class, on train users. The best `split_ratio` of the
features go through a GCN, h <- ReLU(A h W + b), and the rest through an MLP. The classifier reads
both. A is the symmetrically normalised reply graph, with no self-loops added.
"""

import torch
from pydantic import Field
from torch import Tensor, nn

from stanceflow.methods.users.gnn.graph import InteractionGraph
from stanceflow.methods.users.gnn.homogeneous import Adjacency, reply_edges
from stanceflow.methods.users.gnn.training import GraphMethod, GraphSettings, Network


class GfsSettings(GraphSettings):
    split_ratio: float = Field(0.5, gt=0, lt=1)


def informativeness(aggregated: Tensor, labels: Tensor, classes: int) -> Tensor:
    features, members = (
        nn.functional.normalize(columns - columns.mean(dim=0), dim=0)
        for columns in (aggregated, nn.functional.one_hot(labels, classes).float())
    )
    return (features.T @ members).abs().sum(dim=1)


class GfsNetwork(Network):
    def __init__(self, graph: InteractionGraph, settings: GfsSettings) -> None:
        super().__init__()
        self.adjacency = Adjacency(reply_edges(graph), graph.size)
        aggregated = self.adjacency(graph.users)
        tfi = informativeness(aggregated[graph.train], graph.train_labels, graph.classes)
        count = min(max(round(settings.split_ratio * graph.width), 1), graph.width - 1)
        favoured, others = tfi.argsort(descending=True, stable=True).tensor_split([count])
        # The first GCN layer's A x never changes.
        self.favoured, self.others = aggregated[:, favoured], graph.users[:, others]
        self.gcn, self.mlp = (
            nn.ModuleList(
                nn.Linear(settings.hidden if depth else len(inputs), settings.hidden)
                for depth in range(settings.layers)
            )
            for inputs in (favoured, others)
        )
        self.dropout = nn.Dropout(settings.dropout)
        self.classify = nn.Linear(2 * settings.hidden, graph.classes)

    def forward(self) -> Tensor:
        convolved, plain = self.favoured, self.others
        for depth, (gcn, mlp) in enumerate(zip(self.gcn, self.mlp, strict=True)):
            convolved = self.dropout(gcn(self.adjacency(convolved) if depth else convolved).relu())
            plain = self.dropout(mlp(plain).relu())
        return self.classify(torch.cat([convolved, plain], dim=1))


class GcnGfs(GraphMethod):
    settings: GfsSettings

    def network(self, graph: InteractionGraph) -> Network:
        return GfsNetwork(graph, self.settings)
