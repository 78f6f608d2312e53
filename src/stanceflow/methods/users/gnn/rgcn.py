"""RGCN (Schlichtkrull et al., 2018), with text on its edges as in ControBench B.1.1.

h_v <- ReLU(W_0 h_v + sum over relations r of mean over edges (u, v) of W_r h_u + E_r text_uv)
"""

from torch import nn

from stanceflow.methods.users.gnn.graph import InteractionGraph, Nodes
from stanceflow.methods.users.gnn.heterogeneous import HeterogeneousNetwork, per_node_type
from stanceflow.methods.users.gnn.messages import Inbox
from stanceflow.methods.users.gnn.training import GraphMethod, Network


class RgcnLayer(nn.Module):
    def __init__(self, graph: InteractionGraph, hidden: int) -> None:
        super().__init__()
        self.inbox = Inbox(graph.relations, hidden)
        self.own = per_node_type(lambda: nn.Linear(hidden, hidden))

    def forward(self, nodes: Nodes) -> Nodes:
        received = self.inbox(nodes)
        return {kind: (self.own[kind](h) + received[kind]).relu() for kind, h in nodes.items()}


class Rgcn(GraphMethod):
    def network(self, graph: InteractionGraph) -> Network:
        settings = self.settings
        return HeterogeneousNetwork(graph, settings, lambda: RgcnLayer(graph, settings.hidden))
