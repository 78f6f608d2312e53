"""Reads `resources/general/recipe.yaml`, and names the general model's files."""

from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import yaml
from pydantic import Field, PositiveFloat, PositiveInt

from stanceflow.files import StrPath
from stanceflow.locations import RESOURCES
from stanceflow.schema import Schema

HEAD_FILE = "general_head"  # The model's name under `files`.
MODEL = "model.safetensors"  # The large one, which has learnt from every corpus.
WITHOUT = "without_{group}.safetensors"  # Beside it, one that was kept from a group of corpora.


class Tuning(Schema):
    layers: PositiveInt = 6  # The top ones, which get an adapter.
    rank: PositiveInt = 8
    max_tokens: int = Field(default=96, ge=32)  # Of a text with its target, in training only.
    epochs: PositiveInt = 1
    batch_size: PositiveInt = 16
    learning_rate: PositiveFloat = 4e-4


class HeldOutFile(NamedTuple):
    name: str  # Of a group, or of a corpus of threads.
    group: str  # Whose adapter it has.
    corpora: list[str]  # What it learnt from, be it only the weights of earlier turns.


class Family(Schema):
    """A shipped model, and those that are each kept from some of its corpora."""

    file: str
    without: str = ""  # The name of those files, with {group}, if they are wanted.
    settings: dict[str, Any] = {}  # Where they differ from those of the variant `general`.
    tuning: Tuning = Tuning()
    samples: dict[str, int]  # How many pairs of a text and a target each corpus gives.
    held_out: dict[str, list[str]]  # The corpora of each group.
    threads: list[str] = []  # The corpora with reply links, which weigh earlier turns for all.

    def held_out_files(self) -> dict[str, HeldOutFile]:
        """One for each group and one for each of `threads`, by the file's name."""
        groups = {group: group for group in self.held_out}
        groups |= {name: group for name in self.threads if (group := self.group_of(name))}
        files = {}
        for name, group in groups.items() if self.without else []:
            left_out = set(self.held_out[group]) - (set(self.threads) - {name})
            learnt = [corpus for corpus in self.samples if corpus not in left_out]
            files[self.without.format(group=name)] = HeldOutFile(name, group, learnt)
        return files

    def group_of(self, corpus: str) -> str | None:
        return next((group for group, own in self.held_out.items() if corpus in own), None)


class Recipe(Schema):
    families: dict[str, Family]
    only_sides: list[str]  # The corpora whose texts with the label `none` are not learnt from.
    subjects: list[str]  # Regular expressions. Targets that match the same one overlap.


@cache
def recipe() -> Recipe:
    path = RESOURCES / "general" / "recipe.yaml"
    return Recipe.parse(yaml.load(path.read_bytes(), yaml.CSafeLoader), str(path))


def multilingual_beside(general: StrPath) -> str:
    """Return the file of the model that reads other languages for this one, or else ""."""
    file = Path(general).with_name(recipe().families["multilingual"].file)
    return file.as_posix() if file.is_file() else ""
