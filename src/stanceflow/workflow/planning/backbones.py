"""Applies the configuration's swaps of pretrained models, and gives each model a file name."""

import hashlib
import re
from pathlib import Path

from stanceflow.datasets.general_recipe import recipe
from stanceflow.encoding.pins import with_revision
from stanceflow.errors import UserError, unknown
from stanceflow.workflow.planning.config import Config
from stanceflow.workflow.planning.definitions import Definition

TEXT_ENCODER = "google-bert/bert-base-uncased"  # A.7.1
STUDENT = "MoritzLaurer/deberta-v3-xsmall-zeroshot-v1.1-all-33"  # Of `model: fast`.
SMOKE = "google/bert_uncased_L-2_H-128_A-2"


class Backbones:
    def __init__(self, config: Config, definitions: list[Definition]) -> None:
        general = (family.settings.get("backbone") for family in recipe().families.values())
        named = {TEXT_ENCODER, STUDENT, *filter(None, general)}.union(
            *(definition.models for definition in definitions)
        )
        # The hub answers to the short form of its older names too.
        full = {name.rpartition("/")[2]: name for name in named} | {name: name for name in named}
        self.swaps = dict.fromkeys(named, SMOKE) if config.budget == "smoke" else {}
        for name, other in config.backbones.items():
            if name not in full:
                raise UserError(f"In the configuration: backbones: {unknown('model', name, named)}")
            self.swaps[full[name]] = str(Path(other).expanduser())
        self.by_slug = {slug(name): name for name in map(self.swapped, named)}
        self.text_encoder = slug(self.swapped(TEXT_ENCODER))

    def swapped(self, name: str) -> str:
        return self.swaps.get(name, name)

    def requested(self, of_slug: str) -> str:
        """The name that is fetched, with its pinned revision, so that a new pin fetches again."""
        return with_revision(self.by_slug[of_slug])

    def local_files(self, of_slug: str) -> list[str]:
        """The files of a model that is a folder, so that replacing them reruns what used it."""
        folder = Path(self.by_slug[of_slug])
        return sorted(str(path) for path in folder.glob("*") if path.is_file())


def slug(name: str) -> str:
    if re.fullmatch(r"\w[\w.-]*(/[\w.-]+)?", name):
        return name.replace("/", "--")
    if "@" in name and not Path(name).is_dir():
        model, _, revision = name.partition("@")
        return f"{slug(model)}--at--{slug(revision)}"
    return "folder--" + hashlib.sha256(name.encode()).hexdigest()[:12]
