"""How a stage or a method was run, in enough detail to run it again on other texts.

A stage's table carries its own steps, so a model records the stages that really made its inputs.
"""

import json
from typing import Any

import pyarrow.parquet as pq

from stanceflow.methods.contract import Worker
from stanceflow.runs.record import STEPS
from stanceflow.runs.spec import Source, VariantSpec
from stanceflow.schema import Schema


class Step(Schema):
    name: str
    method: str
    settings: dict[str, Any]
    needs: list[str] = []
    backbones: dict[str, str] = {}  # The revision of each pretrained model, or "" if it is unknown.
    files: list[str] = []
    asks_llm: bool = False


def recorded_steps(spec: VariantSpec, worker: Worker) -> list[dict[str, Any]]:
    """Return the stages that `worker` reads, in the order of building, and then its own step."""
    materials = worker.materials
    models = materials.pinned, materials.generator, materials.student
    own = Step(
        name=spec.variant,
        method=spec.method,
        settings=worker.settings.model_dump(mode="json"),
        needs=list(materials.stages),
        backbones={m.name: m.revision for m in models if m},
        files=list(spec.files),
        asks_llm=bool(spec.prompts),
    )
    stages = {step["name"]: step for each in materials.stages.values() for step in _steps_of(each)}
    return [*stages.values(), own.model_dump()]


def _steps_of(stage: Source) -> list[dict[str, Any]]:
    """Vectors have none: the backbone of the step that reads them says all."""
    attrs: dict[str, Any] = {}
    if callable(stage):
        attrs = getattr(stage(), "attrs", {})
    elif stage.endswith(".parquet"):
        attrs = json.loads(pq.read_schema(stage).metadata.get(b"PANDAS_ATTRS", "{}"))
    return list(attrs.get(STEPS, []))
