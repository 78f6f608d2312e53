"""The score on which every setting and every epoch is chosen."""

import numpy as np

from stanceflow.scoring.metrics import confusion, decide, macro_f1
from stanceflow.tasks.task import Task


def validation_score(task: Task, scores: np.ndarray) -> float:
    """Macro-F1 of class scores that have one row for each item of `task.validation`."""
    return macro_f1(confusion(task.labels[task.validation], decide(scores), len(task.classes)))
