from pathlib import Path

import numpy as np
import pandas as pd

from stanceflow.job import job
from stanceflow.reporting.predicted import write_labelled
from stanceflow.runs.batches import digest_of, label_texts
from stanceflow.runs.model_file import Model
from stanceflow.runs.recipe import Recipe
from stanceflow.tasks.texts import TextTask

with job() as rule:
    texts, model = pd.read_parquet(rule.input.texts), Model.read(rule.input.model)
    recipes = [Recipe(**each) for each in rule.params.settings[model.record["variant"]]]
    task = TextTask.asking(texts, np.flatnonzero(texts.asked))
    digest = digest_of(model, recipes, rule.params.code)
    scores = label_texts(task, model, recipes, Path(rule.params.cache), digest)
    items = texts[["date"]].assign(unit=texts.thread)
    write_labelled(pd.read_parquet(rule.input.given), items, scores, model.record, rule.output)
