"""Give a run a model that reads the language of its texts, or else stop it."""

from collections.abc import Iterable
from functools import cache, partial

import numpy as np

from stanceflow.datasets.general_recipe import HEAD_FILE
from stanceflow.encoding.languages import sample_of
from stanceflow.encoding.row_languages import languages_of
from stanceflow.methods.contract import State
from stanceflow.methods.language_check import check_language
from stanceflow.runs.loading import materials_of
from stanceflow.runs.model_header import read_record
from stanceflow.runs.record import MULTILINGUAL, Record
from stanceflow.runs.restoring import fetched
from stanceflow.runs.routing import readers_of
from stanceflow.runs.spec import VariantSpec
from stanceflow.tasks.task import Task
from stanceflow.tasks.texts import TextTask
from stanceflow.tasks.users import UserTask

_FOREIGN = 1 / 3  # Of texts that the large model cannot read, for the multilingual one to be used.


def in_language(spec: VariantSpec, task: Task, fitted: Record | None = None) -> VariantSpec:
    """Return the spec of a general model's row with the model for the task's language.

    A setting that the configuration has changed stays. If it is `fitted`, that record decides.
    """
    if not spec.multilingual:
        return spec
    assert isinstance(task, TextTask)
    large, other = read_record(spec.files[HEAD_FILE]), read_record(spec.multilingual)
    if fitted:
        is_foreign = fitted["revision"] == other["revision"]
    else:
        sample = sample_of(task.texts.text)
        languages = languages_of(sample, np.arange(len(sample)), spec.language)
        is_foreign = (readers_of(large, languages) == MULTILINGUAL).mean() >= _FOREIGN
    if is_foreign:
        usual = large["settings"]
        candidates = [
            other["settings"] | {k: v for k, v in each.items() if k not in usual or v != usual[k]}
            for each in spec.candidates
        ]
        files = spec.files | {HEAD_FILE: spec.multilingual}
        spec = spec.model_copy(update={"candidates": candidates, "files": files})
    revisions = {record["backbone"]: record["revision"] for record in (large, other)}
    backbones = {
        name: spec.backbones.get(name) or cache(partial(fetched, name, revisions.get(name, "")))
        for name in {each["backbone"] for each in spec.candidates}
    }
    spec = spec.model_copy(update={"backbones": backbones})
    if fitted and not is_foreign:  # It may have been fitted on another dataset.
        check_languages([spec], task)
    return spec


def check_languages(specs: Iterable[VariantSpec], task: Task, state: State | None = None) -> None:
    """Call this once with all the texts, so that a run of foreign rows is not refused."""
    assert isinstance(task, TextTask | UserTask)
    texts = task.texts.text.tolist() if isinstance(task, TextTask) else task.interactions.texts()
    for spec in specs:
        for settings in {each.get("backbone"): each for each in spec.candidates}.values():
            check_language(texts, materials_of(spec, settings), state, spec.language)
