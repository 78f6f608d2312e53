"""H²G-Former (Junhong et al., 2025), as in ControBench B.1.1.

For each relation and head, a node attends over its incoming edges; `agg` adds up the relations:

    a_uv  = softmax over u of (Q h_v . K h_u) / sqrt(d) + bias_uv
    alpha = sigmoid(w . h)
    h    <- LayerNorm(h + W (alpha agg + (1 - alpha) (h - agg)))
    h    <- LayerNorm(h + FFN(h))

Only user-to-user edges have a bias: one projection of the parent's vector plus one of the reply's.
Those edges include the two-step paths user-post-user. Such a path has no reply, so both its
vectors are its source's comment on the post, or the post itself if the source published it.
"""

from dataclasses import dataclass
from typing import Self

import dgl
import numpy as np
import torch
from pydantic import PositiveInt, model_validator
from torch import Tensor, nn

from stanceflow.methods.users.gnn.graph import InteractionGraph, Nodes, Relation
from stanceflow.methods.users.gnn.heterogeneous import HeterogeneousNetwork, per_node_type
from stanceflow.methods.users.gnn.pairs import pairs_within
from stanceflow.methods.users.gnn.training import GraphMethod, GraphSettings, Network


class H2GFormerSettings(GraphSettings):
    heads: PositiveInt = 4
    max_path_edges: PositiveInt = 100_000

    @model_validator(mode="after")
    def _whole_heads(self) -> Self:
        if self.hidden % self.heads:
            raise ValueError("`hidden` must be a multiple of `heads`.")
        return self


@dataclass(frozen=True)
class EdgeTexts:
    """Edge e has row `rows[e]` of `parents` and of `replies`. Many paths share one row."""

    parents: Tensor
    replies: Tensor
    rows: Tensor


def with_two_steps(graph: InteractionGraph, cap: int, seed: int) -> tuple[Relation, EdgeTexts]:
    comment, publish, reply = graph.comment, graph.publish, graph.reply
    users = np.concatenate([comment.sources, publish.sources])
    posts = np.concatenate([comment.targets, publish.targets])
    said = torch.cat([graph.comment_texts, graph.post_means[torch.tensor(publish.targets)]])
    _, first = np.unique(np.stack([users, posts]), axis=1, return_index=True)
    sources, targets = (first[end] for end in pairs_within(posts[first], cap, seed))
    ends = np.append(reply.sources, users[sources]), np.append(reply.targets, users[targets])
    replies = len(reply.sources)
    texts = EdgeTexts(
        torch.cat([graph.parent_texts, said]),
        torch.cat([graph.reply_texts, said]),
        torch.tensor(np.append(np.arange(replies), replies + sources)),
    )
    return Relation("user", "user", *ends, reply.shape), texts


class TextBias(nn.Module):
    def __init__(self, texts: EdgeTexts, heads: int) -> None:
        super().__init__()
        self.texts = texts
        self.parent = nn.Linear(texts.parents.shape[1], heads, bias=False)
        self.reply = nn.Linear(texts.replies.shape[1], heads, bias=False)

    def forward(self) -> Tensor:
        bias = self.parent(self.texts.parents) + self.reply(self.texts.replies)
        return bias.index_select(0, self.texts.rows).unsqueeze(-1)


class RelationAttention(nn.Module):
    def __init__(self, relation: Relation, hidden: int, heads: int, bias: TextBias | None) -> None:
        super().__init__()
        self.relation, self.bias, self.head_shape = relation, bias, (heads, hidden // heads)
        self.query = nn.Linear(hidden, hidden)
        self.key = nn.Linear(hidden, hidden)
        self.value = nn.Linear(hidden, hidden)

    def forward(self, nodes: Nodes) -> Tensor:
        graph, senders = self.relation.graph, nodes[self.relation.source_type]
        queries = self.query(nodes[self.relation.target_type]).unflatten(1, self.head_shape)
        keys = self.key(senders).unflatten(1, self.head_shape)
        values = self.value(senders).unflatten(1, self.head_shape)
        scores = dgl.ops.u_dot_v(graph, keys, queries) / self.head_shape[1] ** 0.5
        if self.bias is not None:
            scores = scores + self.bias()
        return dgl.ops.u_mul_e_sum(graph, values, dgl.ops.edge_softmax(graph, scores)).flatten(1)


class GatedUpdate(nn.Module):
    def __init__(self, hidden: int) -> None:
        super().__init__()
        self.gate = nn.Linear(hidden, 1)
        self.project = nn.Linear(hidden, hidden)
        self.first_norm = nn.LayerNorm(hidden)
        self.feed_forward = nn.Sequential(
            nn.Linear(hidden, 2 * hidden), nn.GELU(), nn.Linear(2 * hidden, hidden)
        )
        self.second_norm = nn.LayerNorm(hidden)

    def forward(self, h: Tensor, agg: Tensor) -> Tensor:
        alpha = self.gate(h).sigmoid()
        h = self.first_norm(h + self.project(alpha * agg + (1 - alpha) * (h - agg)))
        return self.second_norm(h + self.feed_forward(h))


class H2GFormerLayer(nn.Module):
    def __init__(
        self, relations: dict[str, Relation], texts: EdgeTexts, hidden: int, heads: int
    ) -> None:
        super().__init__()
        self.targets = {name: r.target_type for name, r in relations.items() if len(r.sources)}
        self.attention = nn.ModuleDict()
        for name in self.targets:
            bias = TextBias(texts, heads) if name == "reply" else None
            self.attention[name] = RelationAttention(relations[name], hidden, heads, bias)
        self.update = per_node_type(lambda: GatedUpdate(hidden))

    def forward(self, nodes: Nodes) -> Nodes:
        agg = {kind: torch.zeros_like(h) for kind, h in nodes.items()}
        for name, kind in self.targets.items():
            agg[kind] = agg[kind] + self.attention[name](nodes)
        return {kind: self.update[kind](h, agg[kind]) for kind, h in nodes.items()}


class H2GFormer(GraphMethod):
    settings: H2GFormerSettings

    def network(self, graph: InteractionGraph) -> Network:
        settings = self.settings
        extended, texts = with_two_steps(graph, settings.max_path_edges, self.seed)
        relations = graph.relations | {"reply": extended}
        return HeterogeneousNetwork(
            graph,
            settings,
            lambda: H2GFormerLayer(relations, texts, settings.hidden, settings.heads),
        )
