"""Where each result stands in `snakemake --report`."""

from typing import Any

from stanceflow.locations import RESOURCES

_PAPERS = {"": "ControBench", "mt2csd": "MT²-CSD", "lsd": "LSD"}


def shown_as(name: str = "") -> dict[str, Any]:
    """For `report()`. `name` is the target's, if no wildcard gives it. The rule has a `caption`."""

    def target(wildcards: Any) -> tuple[str, str, str]:
        return str(name or wildcards.table).rpartition("/")

    return {
        "caption": str(RESOURCES / "report" / "caption.rst"),
        "category": lambda wildcards: _PAPERS[target(wildcards)[0]],
        "labels": lambda wildcards: {"Result": target(wildcards)[2]},
    }
