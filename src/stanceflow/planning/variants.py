"""The rows of the user-stance tables, and what each of their jobs is given."""

import itertools
import random
from functools import cached_property
from typing import Any

from stanceflow.errors import UserError
from stanceflow.fingerprint import fingerprint
from stanceflow.planning.backbones import Backbones, slug
from stanceflow.planning.datasets import user_file
from stanceflow.planning.entries import Entry
from stanceflow.planning.llms import Llm
from stanceflow.planning.paths import Paths
from stanceflow.planning.topics import Topic
from stanceflow.runs.recipe import Recipe

DRAW_SEED = 42


class Variant:
    def __init__(
        self, id_: str, entry: Entry, backbones: Backbones, paths: Paths, llm: Llm | None = None
    ) -> None:
        self.id, self.entry, self._backbones, self._paths = id_, entry, backbones, paths
        self.llm, self.part = llm, "sample" if llm else "test"
        self.prompts = {name: user_file(path) for name, path in entry.prompts.items()}

    @cached_property
    def candidates(self) -> list[dict[str, Any]]:
        """The distinct points of the grid after swaps, or a seeded draw without replacement."""
        search, distinct = self.entry.search, {}
        for values in itertools.product(*search.values()):
            settings = self.entry.settings | dict(zip(search, values, strict=True))
            if "backbone" in settings:
                settings["backbone"] = self._backbones.swapped(settings["backbone"])
            distinct[repr(settings)] = settings
        grid, draws = list(distinct.values()), self.entry.draws
        if not grid:
            raise UserError(f"In the method entry '{self.id}': a list under `search` is empty.")
        return random.Random(DRAW_SEED).sample(grid, draws) if draws and draws < len(grid) else grid

    @cached_property
    def backbones(self) -> list[str]:
        return sorted(
            {settings["backbone"] for settings in self.candidates if "backbone" in settings}
        )

    @property
    def name(self) -> str:
        """As the tables show it, with any model that was swapped in."""
        own = self.entry.search.get("backbone", [self.entry.settings.get("backbone")])
        swapped = [name.rpartition("/")[2] for name in self.backbones if name not in own]
        return self.entry.name + (f" (with {', '.join(swapped)})" if swapped else "")

    @property
    def code(self) -> str:
        return fingerprint(self.entry.method.rpartition(":")[0])

    @property
    def trial_jobs(self) -> range:
        separate = self.entry.trial_jobs and len(self.candidates) > 1
        return range(len(self.candidates) if separate else 0)

    def recipe(self, topic: Topic) -> Recipe:
        pins = {name: self._paths.backbone.format(backbone=slug(name)) for name in self.backbones}
        stages: dict[str, dict[str, str]] = {
            name: {
                stage: self._paths.stage.format(topic=topic.id, stage=stage, backbone=slug(name))
                for stage in self.entry.needs
            }
            for name in self.backbones
        }
        return Recipe(
            variant=self.id,
            method=self.entry.method,
            candidates=self.candidates,
            trial_settings=self.entry.trial_settings,
            backbones=pins,
            stages=stages,
            prompts=self.prompts,
            llm=self.llm.deciding if self.llm else {},
            topic=topic.brief if self.llm else {},
            max_items=self.llm.endpoint.max_users if self.llm else None,
        )

    def access(self, topic: str) -> dict[str, Any]:
        """Laid over the recipe: how to reach the endpoint, which changes no result."""
        return {"llm": self.llm.connection(topic)} if self.llm else {}

    def inputs(self, topic: Topic, split: str) -> dict[str, Any]:
        """All that the method may open. Neither the corpus's labels nor the answers are here."""
        recipe = self.recipe(topic)
        return {
            "interactions": self._paths.interactions.format(topic=topic.id),
            "task": self._paths.task.format(topic=topic.id, split=split),
            "backbones": list(recipe.backbones.values()),
            "stages": [path for files in recipe.stages.values() for path in files.values()],
            "prompts": [*self.prompts.values(), *(topic.existing("flairs") if self.llm else [])],
        }

    def outputs(self, pattern: str, topic: str, split: str, seeds: list[int]) -> list[str]:
        """The predictions or records behind this row's scores. An LLM is asked once."""
        run = {"topic": topic, "split": split, "variant": self.id, "part": self.part}
        return [pattern.format(seed=seed, **run) for seed in (seeds[:1] if self.llm else seeds)]
