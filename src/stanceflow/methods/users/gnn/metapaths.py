"""The three user-to-user meta-paths of HAN and Hetero²Net, and the attention that joins them."""

import dgl
import numpy as np
import torch
from pydantic import PositiveInt
from torch import Tensor, nn

from stanceflow.methods.users.gnn.graph import InteractionGraph, Relation
from stanceflow.methods.users.gnn.pairs import pairs_within
from stanceflow.methods.users.gnn.training import GraphSettings


class MetapathSettings(GraphSettings):
    max_path_edges: PositiveInt = 100_000


def metapaths(graph: InteractionGraph, cap: int, seed: int) -> list[dgl.DGLGraph]:
    """Users who published one post, users who commented on one post, and parent to replier.

    Every path has self-loops. A post has one publisher, so the first path has nothing else.
    """
    everyone = np.arange(graph.size)
    paths = [
        _sharing_a_post(graph.publish, cap, seed),
        _sharing_a_post(graph.comment, cap, seed),
        np.stack([graph.reply.sources, graph.reply.targets]),
    ]
    looped = [np.unique(np.hstack([edges, [everyone, everyone]]), axis=1) for edges in paths]
    return [dgl.graph(tuple(torch.tensor(edges)), num_nodes=graph.size) for edges in looped]


def _sharing_a_post(relation: Relation, cap: int, seed: int) -> np.ndarray:
    users, posts = np.unique(np.stack([relation.sources, relation.targets]), axis=1)
    return users[np.stack(pairs_within(posts, cap, seed))]


class SemanticAttention(nn.Module):
    """sum_p beta_p z_p, with beta = softmax over paths p of mean_u q . tanh(W z_pu + b)."""

    def __init__(self, hidden: int) -> None:
        super().__init__()
        self.project = nn.Linear(hidden, hidden)
        self.query = nn.Linear(hidden, 1, bias=False)

    def forward(self, paths: list[Tensor]) -> Tensor:
        stacked = torch.stack(paths)
        weights = self.query(self.project(stacked).tanh().mean(dim=1)).softmax(dim=0)
        return (weights.unsqueeze(-1) * stacked).sum(dim=0)
