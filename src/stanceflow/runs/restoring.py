"""Turn a model that was read from its file back into specifications that can run."""

import copy
from collections.abc import Collection, Mapping
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Any

from stanceflow.encoding.backbones import Backbone, pin
from stanceflow.errors import UserError, unknown
from stanceflow.files import StrPath, sha256_of
from stanceflow.job import log
from stanceflow.runs.model_file import Fitted
from stanceflow.runs.portable_paths import shortened
from stanceflow.runs.record import STEPS, is_shipped
from stanceflow.runs.routing import joined, parts_of
from stanceflow.runs.spec import VariantSpec
from stanceflow.runs.steps import Step


def with_load_options(
    fitted: Fitted,
    own_methods: Collection[str],
    moved: Mapping[str, StrPath],
    stage_settings: Mapping[str, Mapping[str, Any]],
) -> Fitted:
    """Apply what the caller says about a model from a file. `stanceflow.load` has the details."""
    if parts := parts_of(fitted):
        options = own_methods, moved, stage_settings
        return joined({name: with_load_options(own, *options) for name, own in parts.items()})
    record = copy.deepcopy(fitted.record)
    stages = {step["name"]: step for step in record[STEPS][:-1]}
    if record.pop("assumed_stages", False):
        for name, settings in stage_settings.items():
            if name not in stages:
                raise UserError(unknown("stage", name, stages))
            stages[name]["settings"] |= settings
            stages[name]["backbones"] = {stages[name]["settings"]["backbone"]: ""}
        if not stage_settings:
            log.info("This model is in format 1. Its stages are taken to have had their defaults.")
    elif stage_settings:
        raise UserError("This model records its own stages. Leave out `stage_settings`.")
    for step in record[STEPS]:
        step["method"] = _trusted(step["method"], own_methods)
        step["backbones"] = {_new_place(n, moved): r for n, r in step["backbones"].items()}
        for key in ("backbone", "generator", "student"):
            if step["settings"].get(key):
                step["settings"][key] = _new_place(step["settings"][key], moved)
    for name, file in record["files"].items():
        file["path"] = str(moved.get(name) or _new_place(file["path"], moved))
    own = record[STEPS][-1]
    return replace(fitted, record=record | {"method": own["method"], "settings": own["settings"]})


def _new_place(path: str, moved: Mapping[str, StrPath]) -> str:
    """The old path may be given as it was on the machine that saved the model, in another home."""
    mark, _, rest = shortened(path).partition(">/")
    for old, new in moved.items():
        if str(old) == path or (mark.startswith("<") and Path(old).as_posix().endswith(f"/{rest}")):
            return str(new)
    return path


def _trusted(method: str, own_methods: Collection[str]) -> str:
    """A method of the user's own is found by its class's name, as its file may have moved."""
    if is_shipped(method) or method in own_methods:
        return method
    for own in own_methods:
        if own.rpartition(":")[2] == method.rpartition(":")[2]:
            return own
    raise UserError(
        f"This model runs '{method}', which is not part of Stanceflow. If you trust that code, "
        "name it as `method` when you load the model, or list it under `method_entries`."
    )


def specs_of(fitted: Fitted, scratch: Path, vector_cache: str) -> list[VariantSpec]:
    """Return one for each stage, and then the method's. Files are unpacked into `scratch`."""
    files = {name: _file(fitted, name, scratch) for name in fitted.record["files"]}
    return [
        VariantSpec(
            variant=step.name,
            method=step.method,
            candidates=[step.settings],
            backbones={n: cache(partial(fetched, n, rev)) for n, rev in step.backbones.items()},
            stages={step.settings.get("backbone", ""): dict.fromkeys(step.needs, "")},
            files={name: path for name, path in files.items() if name in step.files},
            cache=vector_cache,
        )
        for step in (Step.parse(each, "the model's record") for each in fitted.record[STEPS])
    ]


def fetched(name: str, revision: str) -> Backbone:
    if not revision:
        return pin(name)
    (backbone := Backbone(name, revision)).fetch()
    return backbone


def _file(fitted: Fitted, name: str, scratch: Path) -> str:
    path, sha256 = (fitted.record["files"][name][key] for key in ("path", "sha256"))
    if name in fitted.files:
        file = scratch / f"{len(list(scratch.iterdir()))}{Path(path).suffix}"
        file.write_bytes(fitted.files[name])
        return str(file)
    if not Path(path).is_file() or sha256 not in ("", sha256_of(path)):
        raise UserError(
            f"This model needs the file that it was fitted with as `{name}`, and {path} is missing "
            "or differs. Give its place under `moved`, or in the configuration's `files`."
        )
    return str(path)
