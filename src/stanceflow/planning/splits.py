"""A split's name in paths: `disjoint` has the configured seed, and `disjoint-7` the seed 7."""

from typing import Any

from stanceflow.planning.config import Config


def splits(*names: str) -> str:
    """A wildcard constraint."""
    return rf"(?:{'|'.join(names)})(?:-\d+)?"


def seeded(split: str, seed: int, config: Config) -> str:
    return split if seed == config.split_seed else f"{split}-{seed}"


def drawn_with(name: str, config: Config) -> dict[str, Any]:
    split, _, seed = name.partition("-")
    return {"split": split, "seed": int(seed or config.split_seed)}
