"""A variant is a method with its settings. This works out what each of its jobs is given."""

import itertools
import json
import os
import random
import sys
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from stanceflow.datasets.general_recipe import (
    HEAD_FILE,
    MODEL,
    WITHOUT,
    multilingual_beside,
    recipe,
)
from stanceflow.encoding.packages import missing_packages
from stanceflow.errors import UserError, unknown
from stanceflow.runs.record import GENERAL
from stanceflow.runs.spec import Source, VariantSpec
from stanceflow.workflow.digests import fingerprint
from stanceflow.workflow.planning.backbones import Backbones, slug
from stanceflow.workflow.planning.config import Config
from stanceflow.workflow.planning.dataset import Dataset
from stanceflow.workflow.planning.declarations import user_file
from stanceflow.workflow.planning.definitions import MODELS, VECTORS, Definition
from stanceflow.workflow.planning.llms import Llm
from stanceflow.workflow.planning.paths import EVERYONE, Paths

DRAW_SEED = 42
_DEFAULT_FILES = {"concepts": "stanceflow:concepts.csv", HEAD_FILE: f"stanceflow:general/{MODEL}"}


@dataclass(frozen=True)
class Setup:
    config: Config
    backbones: Backbones
    paths: Paths
    of_endpoint: set[str]  # The stages that each endpoint builds for itself.
    # These are filled once the variants are selected.
    endpoints_in_use: set[str] = field(default_factory=set)
    stages: dict[str, dict[str, "Variant"]] = field(default_factory=dict)  # By kind, then by id.


def asked_precision() -> str:
    """The arithmetic of the general model's backbone changes its results a little."""
    return os.environ.get("STANCEFLOW_PRECISION", "")


def check_files(config: Config, definitions: list[Definition]) -> None:
    known = {name for definition in definitions for name in definition.files}
    for name, path in config.files.items():
        if name not in known:
            raise UserError(f"In the configuration: files: {unknown('file', name, known)}")
        if not Path(user_file(path)).is_file():
            raise UserError(f"In the configuration: files.{name}: there is no file {path}.")


class Variant:
    def __init__(
        self, kind: str, id_: str, definition: Definition, setup: Setup, llm: Llm | None = None
    ) -> None:
        self.kind, self.id, self.definition, self._setup = kind, id_, definition, setup
        # `name_runs` sets these. An entry is edited if it ran with other settings than it has now.
        self.run_name, self.is_edited = id_, False
        self._backbones, self._paths = setup.backbones, setup.paths
        self._draws = definition.draws and (setup.config.search_draws or definition.draws)
        self.llm, self.part = llm, "sample" if llm else "test"
        self.prompts = {name: user_file(path) for name, path in definition.prompts.items()}
        given = _DEFAULT_FILES | setup.config.files
        self._file_names = {name: given[name] for name in definition.files if name in given}
        self.files = {name: user_file(path) for name, path in self._file_names.items()}
        is_general = definition.method.startswith(GENERAL) and HEAD_FILE in self.files
        self._multilingual = multilingual_beside(self.files[HEAD_FILE]) if is_general else ""
        self.method, self.endpoint = (llm.method, llm.id) if llm else (id_, "")
        self.is_shipped = self.method not in setup.config.method_entries
        # By the name under `needs`, each stage's id.
        self.needed = {
            n: f"{self.endpoint}/{n}" if n in setup.of_endpoint else n for n in definition.needs
        }
        labelling = (name for asked in setup.config.predict.values() for name in asked.model)
        is_named = id_ in {name.casefold().rpartition("/")[2] for name in labelling}
        self.is_temporary = definition.large and not (setup.config.keep_weights or is_named)
        self._lacks_word_vectors = "word_vectors" in set(definition.files) - set(self.files)
        self.is_reconstruction = definition.reconstruction or self._lacks_word_vectors

    @cached_property
    def candidates(self) -> list[dict[str, Any]]:
        """The distinct points of the grid after swaps, or a seeded draw without replacement."""
        search, distinct = self.definition.search, {}
        for values in itertools.product(*search.values()):
            settings = self.definition.settings | dict(zip(search, values, strict=True))
            for key in settings.keys() & MODELS:
                settings[key] = self._backbones.swapped(settings[key])
            changed, own = self.definition.changed, self.definition.models
            is_swapped = "backbone" in changed or settings.get("backbone") not in own
            if is_swapped and self.is_shipped and "states" not in changed:
                settings.pop("states", None)  # They were chosen for the shipped backbone.
            distinct[repr(settings)] = dict(sorted(settings.items()))
        grid, draws = list(distinct.values()), self._draws
        if not grid:
            raise UserError(f"In the method entry '{self.id}': a list under `search` is empty.")
        return random.Random(DRAW_SEED).sample(grid, draws) if draws and draws < len(grid) else grid

    @cached_property
    def backbones(self) -> list[str]:
        return sorted({each[key] for each in self.candidates for key in MODELS if key in each})

    @cached_property
    def run_settings(self) -> dict[str, Any]:
        """All in the configuration that decides its results, as JSON holds it."""
        stages = self._setup.stages[self.kind]
        settings = {
            **self.definition.model_dump(include={"method", "trial_settings", "prompts"}),
            "candidates": self.candidates,
            "files": self._file_names,
            "llm": self.llm and self.llm.identity(False) | {"max_items": self.llm.max_items},
            "stages": {
                n: stages[id_].run_settings for n, id_ in self.needed.items() if id_ in stages
            },
            "released": self.id == "relations" and self._setup.config.released_relations,
        }
        return dict(json.loads(json.dumps({k: v for k, v in settings.items() if v}, default=str)))

    def stage_file(self, dataset: Dataset) -> str:
        """For a stage, where its table lies."""
        name = self.run_name + dataset.mark
        return self._paths.table_stage.format(dataset=dataset.corpus, stage=name)

    @property
    def name(self) -> str:
        """As the tables show it, with any model that was swapped in and any changed setting."""
        own = self.definition.models
        swapped = [name.rpartition("/")[2] for name in self.backbones if name not in own]
        used = f" (with {', '.join(swapped)})" if swapped else ""
        if self._lacks_word_vectors:
            used = f" (word vectors of {self.backbones[0].rpartition('/')[2]})"
        elif "word_vectors" in self.files:
            used = f" (with {Path(self.files['word_vectors']).name})"
        if changed := self.definition.changed:
            used += f" ({', '.join(f'{name} {value}' for name, value in changed.items())})"
        if self._draws != self.definition.draws:
            used += f" ({self._draws} draw{'s' * (self._draws != 1)})"
        return self.definition.name + " †" * self.is_reconstruction + used

    @property
    def code(self) -> str:
        precision = asked_precision() if self.definition.settings.get("states") else ""
        return fingerprint(self.definition.method) + precision

    @property
    def lacks(self) -> str:
        """What it needs that is not installed here, in words; or ""."""
        return missing_packages(self.definition.requires)

    def check(self) -> None:
        """Stop before any job if its search is empty, or its code is missing or does not parse."""
        is_imported = self.definition.method.rpartition(":")[0] in sys.modules
        _ = self.candidates, self.is_shipped or is_imported or self.code

    @property
    def trial_jobs(self) -> range:
        separate = self.definition.trial_jobs and len(self.candidates) > 1
        return range(len(self.candidates) if separate else 0)

    def bare_spec(self) -> VariantSpec:
        """Return its spec for no dataset: the stages are named, and have no files."""
        needs: dict[str, Source] = dict.fromkeys(self.needed, "")
        return VariantSpec(
            variant=self.id,
            method=self.definition.method,
            candidates=self.candidates,
            trial_settings=self.definition.trial_settings,
            stages=dict.fromkeys(self.backbones or [""], needs),
            prompts=self.prompts,
            files=self.files,
            multilingual=self._multilingual,
        )

    def spec(self, dataset: Dataset) -> VariantSpec:
        pins = {name: self._paths.backbone.format(backbone=slug(name)) for name in self.backbones}
        stages: dict[str, dict[str, str]] = {
            name: {
                need: self._paths.stage.format(
                    kind=dataset.kind, dataset=dataset.corpus, stage=id_, backbone=slug(name)
                )
                if need in VECTORS
                else self._setup.stages[self.kind][id_].stage_file(dataset)
                for need, id_ in self.needed.items()
            }
            for name in self.backbones or [""]
        }
        is_stage, files = self.definition.stage, dataset.stage_files.get(self.method, {})
        files = files | self._unseen_head(dataset)
        own: dict[str, Any] = {"backbones": pins, "stages": stages, "files": self.files | files}
        own |= {"language": dataset.declared.language, "multilingual": self._other_model(dataset)}
        if own["multilingual"] and dataset.declared.language != "en":
            own["backbones"] = {}  # The texts' language decides, so `in_language` adds it.
        if self.llm:
            own["llm"], own["max_items"] = self.llm.identity(not is_stage), self.llm.max_items
            own["brief"] = {} if is_stage else dataset.brief
        return self.bare_spec().model_copy(update=own)

    def _unseen_head(self, dataset: Dataset) -> dict[str, str]:
        """On a corpus that the general model learnt from, use the head that was kept from it."""
        corpus = dataset.id.partition(".")[0]
        group = recipe().families["large"].group_of(corpus)
        if HEAD_FILE not in self.files or not dataset.release or not group:
            return {}
        # A file that is named after the corpus comes before that of its group.
        beside = [
            Path(self.files[HEAD_FILE]).with_name(WITHOUT.format(group=n)) for n in (corpus, group)
        ]
        unseen = next(filter(Path.exists, beside), beside[1])
        return {HEAD_FILE: unseen.as_posix()}

    def _other_model(self, dataset: Dataset) -> str:
        """The multilingual model's file, unless that has learnt from this corpus."""
        learnt = dataset.id.partition(".")[0] in recipe().families["multilingual"].samples
        return "" if dataset.release and learnt else self._multilingual

    def access(self, dataset: str) -> dict[str, Any]:
        """Laid over the spec: the cache and how to reach the endpoint, which change no result."""
        cache = {
            "cache": self._paths.embedding_cache.format(dataset=dataset.removesuffix(EVERYONE))
        }
        in_use = self._setup.endpoints_in_use
        return cache | ({"llm": self.llm.connection(dataset, in_use)} if self.llm else {})

    def inputs(self, dataset: Dataset, split: str) -> dict[str, Any]:
        """All that the method may open. Neither the corpus's labels nor the answers are here."""
        spec, paths = self.spec(dataset), self._paths
        unlabelled = paths.interactions if dataset.kind == "users" else paths.texts
        stages = [path for files in spec.stages.values() for path in files.values()]
        masked = self.backbones if self.definition.masked_head else []
        briefs = dataset.brief_files if self.llm else []
        tasks = [
            paths.task.format(kind=dataset.kind, dataset=id_, split=split)
            for id_ in (dataset.siblings if self.definition.stage else [dataset.id])
        ]
        by_language = [paths.general_backbone.format(dataset=dataset.id)] * bool(spec.multilingual)
        files = [*self.prompts.values(), *spec.files.values(), *filter(None, [spec.multilingual])]
        return {
            "corpus": unlabelled.format(dataset=dataset.corpus),
            "task": tasks if self.definition.stage else tasks[0],
            "backbones": list(spec.backbones.values()) or by_language,
            "checks": [paths.masked_head.format(backbone=slug(name)) for name in masked],
            "stages": list(dict.fromkeys(stages)),
            "files": [*files, *briefs],
        }

    def outputs(
        self, pattern: str, dataset: Dataset, split: str, seeds: list[int], part: str = ""
    ) -> list[str]:
        """The files behind this variant's scores, on its own part or `part`."""
        run = {"kind": self.kind, "dataset": dataset.id, "split": split, "variant": self.run_name}
        return [pattern.format(seed=n, part=part or self.part, **run) for n in self.seeds(seeds)]

    def seeds(self, configured: list[int]) -> list[int]:
        """More training seeds do not make an LLM's bill grow."""
        if not self.llm or self.definition.repeats == "seeds":
            return configured
        return list(range(configured[0], configured[0] + self.definition.repeats))
