from stanceflow.job import job
from stanceflow.runs.loading import start
from stanceflow.runs.recipe import Recipe
from stanceflow.runs.search import SEARCH_SEED
from stanceflow.tasks.texts import TextTask

with job() as rule:
    recipe, task = Recipe.of(rule.params), TextTask.read(rule.input.corpus, rule.input.task)
    stage = start(recipe, recipe.candidates[0], SEARCH_SEED)
    stage.build(task).to_parquet(rule.output[0], index=False)
