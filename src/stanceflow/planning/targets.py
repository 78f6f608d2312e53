"""The columns of the text-stance tables: the released targets, and the user's own."""

import glob
from dataclasses import dataclass
from pathlib import Path

import yaml

from stanceflow.errors import UserError
from stanceflow.locations import RESOURCES
from stanceflow.planning.config import Config, select
from stanceflow.planning.datasets import Dataset, matching
from stanceflow.planning.paths import Paths
from stanceflow.planning.subjects import Subject
from stanceflow.sources.catalogue import sources

# By the depth at which each starts (MT²-CSD, VI-C). Where the post is the target, it is in none.
_BANDS = {False: {"1_2": 1, "3_5": 3, "6_up": 6}, True: {"2": 2, "3_4": 3, "5_up": 5}}
NOT_PUBLIC = {"post_t": "Post-T"}


def bands(post_as_target: bool) -> dict[str, int]:
    return _BANDS[post_as_target]


@dataclass(frozen=True)
class Target(Subject):
    kind = "texts"
    split = "threads"

    @property
    def column(self) -> str:
        return self.id.rpartition(".")[2]

    @property
    def bands(self) -> dict[str, int]:
        return bands(self.dataset.post_as_target)

    def filled(self, key: str) -> list[str]:
        """None until the first exists. From then on, one that is named and missing is an error."""
        found = matching(getattr(self.dataset.annotate, key))
        named = [path for path in found if Path(path).is_file() or not glob.has_magic(path)]
        return named if any(Path(path).is_file() for path in named) else []


class Targets:
    def __init__(self, config: Config, paths: Paths) -> None:
        released = yaml.safe_load((RESOURCES / "targets.yaml").read_bytes())
        self.all = {
            f"{release}.{id_}": _released(f"{release}.{id_}", config, paths, **keys)
            for release, targets in released.items()
            for id_, keys in targets.items()
        }
        self.released = list(self.all)
        taken = {*(target.column for target in self.all.values()), *NOT_PUBLIC, "average", "total"}
        own = {id_: data for id_, data in config.datasets.items() if data.texts or data.annotate}
        for id_ in own.keys() & taken:
            raise UserError(f"In the configuration: datasets: '{id_}' is taken. Rename it.")
        self.all |= {id_: Target(id_, dataset) for id_, dataset in own.items()}
        self.from_files = [id_ for id_, dataset in own.items() if dataset.texts]
        self.annotated = [id_ for id_, dataset in own.items() if dataset.annotate]
        full = {id_.replace(".", "/"): id_ for id_ in self.all}
        self.selected = [full[name] for name in select("target", config.targets, full)]
        for id_ in own.keys() & self.selected:
            self.all[id_].check_file("texts", self.all[id_].file("texts"))
        for id_ in self.annotated:
            _check_sheets(self.all[id_], paths)

    def __getitem__(self, id_: str) -> Target:
        return self.all[id_]


def _released(id_: str, config: Config, paths: Paths, name: str, folder: str) -> Target:
    relations = f"{folder}/relations.csv"
    files = [path for path in sources() if path.startswith(f"{folder}/") and path != relations]
    given = {"released": paths.source.format(source=relations)} if config.released_relations else {}
    return Target(id_, Dataset(name=name, texts=folder), files, stage_files=given)


def _check_sheets(target: Target, paths: Paths) -> None:
    listed = [path for key in ("reviews", "sheets", "tiebreaks") for path in target.filled(key)]
    places = [Path(path).resolve() for path in listed]
    for path, place in zip(listed, places, strict=True):
        where = f"In the configuration: datasets.{target.id}.annotate: {path}"
        if place.is_relative_to(Path(paths.results).resolve()):
            raise UserError(f"{where} could be overwritten. Move it out of {paths.results}.")
        if places.count(place) > 1:
            raise UserError(f"{where} is named under two keys. Give each its own files.")
