from stanceflow.job import job
from stanceflow.runs.loading import start
from stanceflow.runs.recipe import Recipe
from stanceflow.runs.stages import STAGE_SEED, stage_task

with job() as rule:
    recipe = Recipe.of(rule.params)
    task = stage_task(recipe, rule.input.corpus, rule.input.task)
    stage = start(recipe, recipe.candidates[0], STAGE_SEED)
    stage.build(task).to_parquet(rule.output[0], index=False)
