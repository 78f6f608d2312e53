"""Vectors that are looked up by the text they stand for. Their files hold digests, not texts."""

import hashlib
import json
from collections.abc import Iterable, Sequence

import numpy as np
from safetensors.numpy import load_file, save_file

from stanceflow.files import StrPath, atomic

_KEY_BYTES = 16


def key_of(document: str | Sequence[str]) -> bytes:
    texts = [document] if isinstance(document, str) else list(document)
    return hashlib.blake2b(json.dumps(texts).encode(), digest_size=_KEY_BYTES).digest()


class Vectors(dict[bytes, np.ndarray]):
    @classmethod
    def read(cls, *paths: StrPath) -> "Vectors":
        vectors = cls()
        for stored in map(load_file, paths):
            vectors.update(zip(map(bytes, stored["keys"]), stored["vectors"], strict=True))
        return vectors

    def write(self, path: StrPath) -> None:
        keys = np.frombuffer(b"".join(self), np.uint8).reshape(-1, _KEY_BYTES)
        with atomic(path) as scratch:
            save_file({"keys": keys, "vectors": np.stack(list(self.values()))}, scratch)

    def of(self, documents: Iterable[str | Sequence[str]]) -> np.ndarray:
        """One row for each text, or for each tuple of texts that was encoded as one."""
        rows = [self[key_of(document)] for document in documents]
        width = len(next(iter(self.values())))
        return np.array(rows, dtype=np.float32).reshape(-1, width)
