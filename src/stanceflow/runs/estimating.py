"""Go through a prompting row's work with a client that only counts."""

from typing import Any

from stanceflow.runs.fitting import items_of
from stanceflow.runs.loading import start
from stanceflow.runs.recipe import Recipe
from stanceflow.tasks.task import Task


def estimate(recipe: Recipe, task: Task, seed: int) -> dict[str, Any]:
    dry = recipe.model_copy(update={"llm": recipe.llm | {"estimate": True}})
    method = start(dry, recipe.candidates[0], seed)
    method.predict(task, method.fit(task), items_of(recipe, task, "sample"))
    return dict(method.notes["estimate"])
