from stanceflow.files import write_json
from stanceflow.job import job
from stanceflow.runs.fitting import predict
from stanceflow.runs.model_file import Model
from stanceflow.runs.recipe import Recipe
from stanceflow.tasks.users import UserTask

with job() as rule:
    task = UserTask.read(rule.input.interactions, rule.input.task)
    model, items = Model.read(rule.input.model), getattr(task, rule.wildcards.part)
    predictions, record = predict(Recipe(**rule.params.settings), task, model, items)
    predictions.to_parquet(rule.output.predictions, index=False)
    write_json(rule.output.record, record)
