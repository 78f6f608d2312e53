"""HinSAGE, GraphSAGE (Hamilton et al., 2017) for typed edges, as in ControBench B.1.1.

    n_v  = mean over relations r of mean over edges (u, v) of W_r h_u + E_r text_uv
    h_v <- ReLU(LayerNorm(W [h_v ; n_v]))

All neighbours are used, not a sample of them.
"""

from collections import Counter

import torch
from torch import nn

from stanceflow.methods.users.gnn.graph import InteractionGraph, Nodes
from stanceflow.methods.users.gnn.heterogeneous import HeterogeneousNetwork, per_node_type
from stanceflow.methods.users.gnn.messages import Inbox
from stanceflow.methods.users.gnn.training import GraphMethod, Network


class HinSageLayer(nn.Module):
    def __init__(self, graph: InteractionGraph, hidden: int) -> None:
        super().__init__()
        self.inbox = Inbox(graph.relations, hidden)
        self.relations_into = Counter(r.target_type for r in graph.relations.values())
        self.combine = per_node_type(
            lambda: nn.Sequential(nn.Linear(2 * hidden, hidden), nn.LayerNorm(hidden), nn.ReLU())
        )

    def forward(self, nodes: Nodes) -> Nodes:
        received = self.inbox(nodes)
        return {
            kind: self.combine[kind](torch.cat([h, received[kind] / self.relations_into[kind]], 1))
            for kind, h in nodes.items()
        }


class HinSage(GraphMethod):
    def network(self, graph: InteractionGraph) -> Network:
        settings = self.settings
        return HeterogeneousNetwork(graph, settings, lambda: HinSageLayer(graph, settings.hidden))
