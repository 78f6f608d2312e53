"""A fitted model: one safetensors file, with arrays as tensors and all else as JSON. No pickle."""

import json
from dataclasses import dataclass
from typing import Any

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save_file

from stanceflow.errors import UserError
from stanceflow.files import StrPath
from stanceflow.methods.contract import State

FORMAT_VERSION = 1


@dataclass(frozen=True)
class Model:
    record: dict[str, Any]  # The method, settings, seed, classes and backbone that made it.
    state: State

    def write(self, path: StrPath) -> None:
        arrays = {
            name: np.asarray(value, order="C")
            for name, value in self.state.items()
            if isinstance(value, np.ndarray) and value.dtype.kind in "biuf"
        }
        plain = {name: value for name, value in self.state.items() if name not in arrays}
        try:
            header = {"record": json.dumps(self.record), "state": json.dumps(plain)}
        except TypeError as error:
            raise UserError(
                f"`fit` must return numeric NumPy arrays and plain data only: {error}."
            ) from None
        save_file(arrays, path, header | {"format_version": str(FORMAT_VERSION)})

    @classmethod
    def read(cls, path: StrPath) -> "Model":
        try:
            with safe_open(path, "numpy") as file:
                header, names = file.metadata() or {}, file.keys()
                arrays = {name: file.get_tensor(name) for name in names}
        except SafetensorError:
            raise UserError(f"{path} is damaged or is not a model. Delete it to refit.") from None
        if (found := header.get("format_version")) != str(FORMAT_VERSION):
            raise UserError(
                f"{path} has model format {found}, and this Stanceflow reads {FORMAT_VERSION}. "
                "Upgrade Stanceflow, or delete the file to refit."
            )
        return cls(json.loads(header["record"]), json.loads(header["state"]) | arrays)
