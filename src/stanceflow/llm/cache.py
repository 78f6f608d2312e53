"""Replies on disk: one file each, written in one step as it arrives, so parallel jobs are safe."""

import hashlib
import json
from collections.abc import Collection
from dataclasses import asdict
from pathlib import Path
from typing import Any

from stanceflow.errors import UserError
from stanceflow.files import atomic, read_json
from stanceflow.llm.reply import Reply, Usage

FORMAT_VERSION = 1


def request_key(identity: dict[str, Any], prompt: str, repeat: int) -> str:
    """`repeat` tells apart the samples of one prompt, and means nothing at temperature 0."""
    request = [identity, prompt, repeat if identity["temperature"] else None]
    return hashlib.sha256(json.dumps(request, sort_keys=True).encode()).hexdigest()


class ReplyCache:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def get(self, key: str) -> Reply | None:
        if not (path := self._path(key)).exists():
            return None
        reply = _read(path)["reply"]
        return Reply(**reply | {"usage": Usage(**reply["usage"])})

    def put(self, key: str, reply: Reply, model: str, about: Collection[str]) -> None:
        """`about` has the ids of the users and posts whose texts are in the prompt."""
        stored = {"model": model, "about": sorted(about), "reply": asdict(reply)}
        with atomic(self._path(key)) as scratch:
            scratch.write_text(json.dumps({"format_version": FORMAT_VERSION} | stored))

    def forget(self, ids: set[str]) -> None:
        for path in self.folder.glob("*/*.json"):
            if ids.intersection(_read(path)["about"]):
                path.unlink()

    def _path(self, key: str) -> Path:
        return self.folder / key[:2] / f"{key}.json"


def _read(path: Path) -> dict[str, Any]:
    try:
        stored: dict[str, Any] = read_json(path)
    except ValueError:
        raise UserError(f"The cached reply {path} is damaged. Delete it to ask again.") from None
    if (found := stored.get("format_version")) != FORMAT_VERSION:
        raise UserError(f"The cached reply {path} has format {found}. Upgrade Stanceflow.")
    return stored
