from stanceflow.files import write_json
from stanceflow.job import job
from stanceflow.runs.fitting import items_of, predict
from stanceflow.runs.model_file import Model
from stanceflow.runs.recipe import Recipe
from stanceflow.tasks.users import UserTask

with job() as rule:
    task = UserTask.read(rule.input.interactions, rule.input.task)
    recipe, model = Recipe.of(rule.params), Model.read(rule.input.model)
    predictions, record = predict(recipe, task, model, items_of(recipe, task, rule.wildcards.part))
    predictions.to_parquet(rule.output.predictions, index=False)
    write_json(rule.output.record, record)
