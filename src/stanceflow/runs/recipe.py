"""All that tuning, fitting and predicting are told about a variant."""

from typing import Any

from stanceflow.schema import Schema


class Recipe(Schema):
    variant: str
    method: str  # module:Class, or file.py:Class
    candidates: list[dict[str, Any]]  # Whole settings, one for each trial of the search.
    trial_settings: dict[str, Any]  # Laid over a candidate during the search only.
    backbones: dict[str, str]  # A model's name: the file that pins it.
    stages: dict[str, dict[str, str]]  # A model's name: each stage's file.
