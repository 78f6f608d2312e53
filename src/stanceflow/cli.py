"""The `stanceflow` command: Snakemake with the packaged workflow, in the current folder."""

import sys
from pathlib import Path

from snakemake.cli import main as snakemake

from stanceflow.locations import WORKFLOW


def main() -> None:
    snakemake(["--snakefile", str(WORKFLOW / "Snakefile"), *map(_resolved, sys.argv[1:])])


def _resolved(argument: str) -> str:
    """A shipped configuration or profile is named as in a clone, unless the user has their own."""
    shipped = argument.startswith(("config/", "profiles/")) and (WORKFLOW / argument).exists()
    return str(WORKFLOW / argument) if shipped and not Path(argument).exists() else argument
