"""Mean messages along a relation.

A message is linear in its sender and in its edge's text. The mean of the messages is therefore the
message of the means, so texts are averaged once before training, and projected per node.
"""

import dgl
import torch
from torch import Tensor, nn

from stanceflow.methods.users.gnn.graph import Nodes, Relation


class FixedInput(nn.Module):
    """A learnt projection of a fixed matrix, skipping its rows of zeros."""

    def __init__(self, matrix: Tensor, hidden: int) -> None:
        super().__init__()
        self.shape = len(matrix), hidden
        self.rows = matrix.any(dim=1).nonzero().flatten()
        self.values = matrix[self.rows]
        self.project = nn.Linear(matrix.shape[1], hidden, bias=False)

    def forward(self) -> Tensor:
        return torch.zeros(self.shape).index_copy(0, self.rows, self.project(self.values))


class MeanMessage(nn.Module):
    """For each target v, the mean over its edges (u, v) of W h_u + E text_uv.

    A reply edge's text is two vectors joined, so its E is one projection for each, added.
    """

    def __init__(self, relation: Relation, hidden: int, with_text: bool = True) -> None:
        super().__init__()
        self.relation = relation
        self.sender = nn.Linear(hidden, hidden, bias=False)
        texts = relation.texts if with_text else None
        self.text = None if texts is None else FixedInput(relation.mean(texts), hidden)

    def forward(self, nodes: Nodes) -> Tensor:
        graph, senders = self.relation.graph, nodes[self.relation.source_type]
        if len(senders) < self.relation.shape[1]:  # Project on the side that has fewer nodes.
            mean = dgl.ops.copy_u_mean(graph, self.sender(senders))
        else:
            mean = self.sender(dgl.ops.copy_u_mean(graph, senders))
        return mean if self.text is None else mean + self.text()


class Inbox(nn.Module):
    """For each node, the sum over relations of their mean messages, each with its own weights."""

    def __init__(self, relations: dict[str, Relation], hidden: int, with_text: bool = True) -> None:
        super().__init__()
        self.targets = {name: r.target_type for name, r in relations.items() if len(r.sources)}
        self.messages = nn.ModuleDict(
            {name: MeanMessage(relations[name], hidden, with_text) for name in self.targets}
        )

    def forward(self, nodes: Nodes) -> Nodes:
        received = {kind: torch.zeros_like(h) for kind, h in nodes.items()}
        for name, kind in self.targets.items():
            received[kind] = received[kind] + self.messages[name](nodes)
        return received
