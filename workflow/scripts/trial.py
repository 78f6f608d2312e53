from stanceflow.files import write_json
from stanceflow.job import job
from stanceflow.runs.recipe import Recipe
from stanceflow.runs.search import run_trial
from stanceflow.tasks.reading import read_task

with job() as rule:
    recipe = Recipe.of(rule.params)
    task = read_task(rule.wildcards.kind, rule.input.corpus, rule.input.task)
    candidate = recipe.candidates[int(rule.wildcards.trial)]
    write_json(rule.output[0], run_trial(recipe, task, candidate))
