from stanceflow.files import write_json
from stanceflow.job import job
from stanceflow.runs.fitting import items_of, predict
from stanceflow.runs.model_file import Model
from stanceflow.runs.recipe import Recipe
from stanceflow.tasks.reading import read_task

with job() as rule:
    task = read_task(rule.wildcards.kind, rule.input.corpus, rule.input.task)
    recipe, model = Recipe.of(rule.params), Model.read(rule.input.model)
    if (part := rule.wildcards.part).startswith("on_"):
        task, part = task.unlabelled(), "test"
    predictions, record = predict(recipe, task, model, items_of(recipe, task, part))
    predictions.to_parquet(rule.output.predictions, index=False)
    write_json(rule.output.record, record)
