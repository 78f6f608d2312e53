"""Where each result stands in `snakemake --report`."""

from typing import Any

from stanceflow.locations import RESOURCES

_PAPERS = {"": "ControBench", "mt2csd": "MT²-CSD", "lsd": "LSD"}


def shown_as(name: str = "{table}", category: str = "") -> dict[str, Any]:
    """For `report()`. `name` may hold wildcards. The rule has a `caption`."""

    def target(wildcards: Any) -> tuple[str, str, str]:
        return name.format(**wildcards).rpartition("/")

    return {
        "caption": str(RESOURCES / "report" / "caption.rst"),
        "category": lambda wildcards: category or _PAPERS[target(wildcards)[0]],
        "labels": lambda wildcards: {"Result": target(wildcards)[2]},
    }
