"""The score on which every setting and every epoch is chosen."""

import numpy as np

from stanceflow.scoring.metrics import METRICS, confusion, decide
from stanceflow.tasks.task import Task


def validation_score(task: Task, scores: np.ndarray) -> float:
    """The task's metric, of class scores that have one row for each item of `task.validation`."""
    counts = confusion(task.labels[task.validation], decide(scores), len(task.classes))
    return METRICS[task.metric](counts)
