from stanceflow.job import job
from stanceflow.runs.recipe import Recipe
from stanceflow.runs.stages import built, stage_task

with job() as rule:
    recipe = Recipe.of(rule.params)
    task = stage_task(recipe, rule.input.corpus, rule.input.task)
    built(recipe, task).to_parquet(rule.output[0], index=False)
