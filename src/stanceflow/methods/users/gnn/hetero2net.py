"""Hetero²Net (Li et al., 2025), as in ControBench B.1.1.

A layer first passes messages over the whole graph, in two channels with separate weights. Only the
homophilic one carries the edges' texts:

    h <- ReLU(LayerNorm(W_self h + homophilic messages + heterophilic messages))

Each user then attends to its neighbours on each meta-path p, which gives z_p:

    homo   = semantic attention over ReLU(W_p z_p)
    hetero = semantic attention over ReLU(V_p (h - z_p))
    h     <- h + W [homo ; hetero]

The paper leaves open how the two path embeddings differ, and what the auxiliary head reads. Here
they are a neighbourhood and the user's difference from it, and the head reads the last `homo`.
"""

from collections.abc import Callable

import dgl
import torch
from torch import Tensor, nn

from stanceflow.methods.users.gnn.graph import InteractionGraph, Nodes
from stanceflow.methods.users.gnn.heterogeneous import HeterogeneousNetwork, per_node_type
from stanceflow.methods.users.gnn.messages import Inbox
from stanceflow.methods.users.gnn.metapaths import MetapathSettings, SemanticAttention, metapaths
from stanceflow.methods.users.gnn.training import GraphMethod, Network


class Hetero2NetSettings(MetapathSettings):
    auxiliary_weight: float = 0.1


class DisentangledConv(nn.Module):
    def __init__(self, graph: InteractionGraph, hidden: int) -> None:
        super().__init__()
        self.homo = Inbox(graph.relations, hidden)
        self.hetero = Inbox(graph.relations, hidden, with_text=False)
        self.own = per_node_type(lambda: nn.Linear(hidden, hidden))
        self.norm = per_node_type(lambda: nn.LayerNorm(hidden))

    def forward(self, nodes: Nodes) -> Nodes:
        homo, hetero = self.homo(nodes), self.hetero(nodes)
        return {
            kind: self.norm[kind](self.own[kind](h) + homo[kind] + hetero[kind]).relu()
            for kind, h in nodes.items()
        }


class MetapathConv(nn.Module):
    def __init__(self, path: dgl.DGLGraph, hidden: int) -> None:
        super().__init__()
        self.path = path
        self.score = nn.Linear(hidden, 2, bias=False)  # As a sender, and as a receiver.
        self.homo = nn.Linear(hidden, hidden)
        self.hetero = nn.Linear(hidden, hidden)

    def forward(self, h: Tensor) -> tuple[Tensor, Tensor]:
        sender, receiver = (score.contiguous() for score in self.score(h).split(1, dim=1))
        scores = nn.functional.leaky_relu(dgl.ops.u_add_v(self.path, sender, receiver), 0.2)
        z = dgl.ops.u_mul_e_sum(self.path, h, dgl.ops.edge_softmax(self.path, scores))
        return self.homo(z).relu(), self.hetero(h - z).relu()


class Hetero2Layer(nn.Module):
    def __init__(self, graph: InteractionGraph, paths: list[dgl.DGLGraph], hidden: int) -> None:
        super().__init__()
        self.convolve = DisentangledConv(graph, hidden)
        self.paths = nn.ModuleList(MetapathConv(path, hidden) for path in paths)
        self.join_homo = SemanticAttention(hidden)
        self.join_hetero = SemanticAttention(hidden)
        self.combine = nn.Linear(2 * hidden, hidden)

    def forward(self, nodes: Nodes) -> Nodes:
        nodes = self.convolve({kind: nodes[kind] for kind in ("user", "post")})
        homos, heteros = zip(*(path(nodes["user"]) for path in self.paths), strict=True)
        homo, hetero = self.join_homo(list(homos)), self.join_hetero(list(heteros))
        users = nodes["user"] + self.combine(torch.cat([homo, hetero], dim=1))
        return {"user": users, "post": nodes["post"], "homo": homo}


class Hetero2Network(HeterogeneousNetwork):
    def __init__(self, graph: InteractionGraph, settings: Hetero2NetSettings, seed: int) -> None:
        paths = metapaths(graph, settings.max_path_edges, seed)
        super().__init__(graph, settings, lambda: Hetero2Layer(graph, paths, settings.hidden))
        self.auxiliary = nn.Linear(settings.hidden, graph.classes)
        self.auxiliary_weight = settings.auxiliary_weight

    def loss(self, criterion: Callable[[Tensor], Tensor]) -> Tensor:
        nodes = self.encode()
        main = criterion(self.classify(self.dropout(nodes["user"])))
        return main + self.auxiliary_weight * criterion(self.auxiliary(nodes["homo"]))


class Hetero2Net(GraphMethod):
    settings: Hetero2NetSettings

    def network(self, graph: InteractionGraph) -> Network:
        return Hetero2Network(graph, self.settings, self.seed)
