"""The `stanceflow` command: Snakemake with the packaged workflow, in the current folder."""

import sys

from snakemake.cli import main as snakemake

from stanceflow.locations import WORKFLOW


def main() -> None:
    snakemake(["--snakefile", str(WORKFLOW / "Snakefile"), *sys.argv[1:]])
