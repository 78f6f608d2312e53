"""A request that labels with a saved model: the user's own, or the general one."""

import os
from functools import cached_property
from pathlib import Path
from typing import Any

from stanceflow.datasets.general_recipe import multilingual_beside
from stanceflow.errors import UserError
from stanceflow.labelling.request import ModelSource, local_path
from stanceflow.runs.record import MULTILINGUAL, STEPS, check_labels_texts, is_shipped
from stanceflow.workflow.digests import fingerprint
from stanceflow.workflow.planning.backbones import STUDENT
from stanceflow.workflow.planning.declarations import user_file
from stanceflow.workflow.planning.plan import Plan
from stanceflow.workflow.planning.predictions.base import PlannedLabelling, lies_in
from stanceflow.workflow.planning.variants import asked_precision


class WithModelFile(PlannedLabelling):
    origin = "file"

    def __init__(self, plan: Plan, name: str, general: str = "") -> None:
        from stanceflow.runs.model_header import read_record  # Other runs need not load NumPy.

        super().__init__(plan, name)
        self._is_general = bool(general)
        self.model_file = general or local_path(self.request.model[0])
        results = plan.paths.predicted.format(name=name)
        if lies_in(self.model_file, self.work) or lies_in(self.model_file, results):
            raise self._error(f"this run would replace {self.model_file}. Copy it elsewhere first.")
        try:
            self._record = read_record(self.model_file)
            check_labels_texts(self._record)
        except UserError as error:
            raise self._error(str(error)) from None

    @cached_property
    def source(self) -> ModelSource:
        record = self._record
        tried = record.get("validation", {}).get("measured") or [record["variant"]]
        trained_on, names = f"the data behind {Path(self.model_file).name}", {n: n for n in tried}
        if self._is_general:
            names = {record["variant"]: "Stanceflow's general model"}
        other = multilingual_beside(self.model_file) if self._is_general else ""
        routes = bool(other) or MULTILINGUAL in record
        return ModelSource(
            file=self.model_file,
            is_general=self._is_general,
            multilingual=other,
            student=self._plan.backbones.swapped(STUDENT) * self.request.is_fast,
            routes=routes,
            language=os.environ.get("STANCEFLOW_LANGUAGE", "") * routes,
            loading=self._loading,
            encodes=any(step["backbones"] for step in record[STEPS]),
            targets=record["targets"],
            post_as_target=record["post_as_target"],
            trained_on=trained_on,
            names=names,
        )

    @property
    def code(self) -> str:
        methods = [step["method"] for step in self._record[STEPS]]
        own = self._own_methods if not all(map(is_shipped, methods)) else []
        return fingerprint(*filter(is_shipped, methods), *own) + asked_precision()

    @property
    def _own_methods(self) -> list[str]:
        methods = (variant.definition.method for variant in self._plan.text_variants.all.values())
        return [method for method in methods if not is_shipped(method)]

    @property
    def _loading(self) -> dict[str, Any]:
        config, is_old = self._plan.config, self._record.get("assumed_stages")
        stages = [step["name"] for step in self._record[STEPS][:-1] if is_old]
        changed = {
            name: self._plan.text_variants.stages[name].definition.changed for name in stages
        }
        return {
            "own_methods": self._own_methods,
            "moved": {name: user_file(path) for name, path in config.files.items()},
            "stage_settings": {name: settings for name, settings in changed.items() if settings},
        }
