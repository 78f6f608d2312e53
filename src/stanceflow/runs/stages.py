"""Build a stage, once for all the columns that share a corpus."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from stanceflow.files import StrPath
from stanceflow.runs.fitting import items_of
from stanceflow.runs.recipe import Recipe
from stanceflow.tasks.texts import TextTask

# Not one of the configured seeds, so that a new seed repeats no paid work.
STAGE_SEED = 42


def stage_task(recipe: Recipe, texts: StrPath, memberships: Sequence[StrPath]) -> TextTask:
    """It has no label, as one column's training labels are another's test labels.

    Its `sample` is every text that a row of the stage's endpoint is asked about.
    """
    tasks = [TextTask.read(texts, membership) for membership in memberships]
    asked = np.unique(np.concatenate([items_of(recipe, task, "sample") for task in tasks]))
    return replace(tasks[0].unlabelled(), test=asked, sample=asked)
