from stanceflow.files import read_json
from stanceflow.job import job
from stanceflow.runs.fitting import fit
from stanceflow.runs.recipe import Recipe
from stanceflow.tasks.reading import read_task

with job() as rule:
    task = read_task(rule.wildcards.kind, rule.input.corpus, rule.input.task)
    settings, seed = read_json(rule.input.tuned)["settings"], int(rule.wildcards.seed)
    fit(Recipe.of(rule.params), task, settings, seed).write(rule.output[0])
