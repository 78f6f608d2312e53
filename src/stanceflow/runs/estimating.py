"""Go through the work of a prompting row or stage with a client that only counts."""

from typing import Any

from stanceflow.methods.contract import Stage
from stanceflow.runs.fitting import items_of
from stanceflow.runs.loading import start
from stanceflow.runs.recipe import Recipe
from stanceflow.tasks.task import Task


def estimate(recipe: Recipe, task: Task, seed: int) -> dict[str, Any]:
    dry = recipe.model_copy(update={"llm": recipe.llm | {"estimate": True}})
    worker = start(dry, recipe.candidates[0], seed)
    if isinstance(worker, Stage):
        worker.build(task)
    else:
        worker.predict(task, worker.fit(task), items_of(recipe, task, "sample"))
    return dict(worker.notes["estimate"])
