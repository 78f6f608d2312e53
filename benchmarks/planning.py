"""Ask a finished project for Table 3 again, and dry-run the `paper` budget's whole DAG."""

import os
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

from stanceflow.locations import WORKFLOW

MIRROR = f"mirror={Path(os.environ.get('STANCEFLOW_MIRROR') or 'mirror').resolve()}"
FOLDER = Path("results/bench/finished").resolve()


def seconds(folder: str | Path, snakefile: Path, *arguments: str) -> float:
    command = [sys.executable, "-m", "snakemake", "--snakefile", str(snakefile), *arguments]
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


# The smoke budget has the same jobs as the standard one.
table3 = [
    "results/table3.csv",
    "--cores",
    "all",
    "--config",
    MIRROR,
    "budget=smoke",
    "topics=trump",
]
FOLDER.mkdir(parents=True, exist_ok=True)
seconds(FOLDER, WORKFLOW / "Snakefile", *table3)
with tempfile.TemporaryDirectory() as empty:
    (tiny := Path(empty, "Snakefile")).write_text('rule a:\n    output: touch("a")\n')
    least = min(seconds(empty, tiny, "--dry-run") for _ in range(3))
    again = min(seconds(FOLDER, WORKFLOW / "Snakefile", *table3) for _ in range(3))
    print(f"Table 3 again: {again:.1f} s, or {again / least:.1f}x the dry run of one job")
    paper = seconds(empty, WORKFLOW / "Snakefile", "--dry-run", "--config", MIRROR, "budget=paper")
    print(f"Dry run of everything at the paper budget: {paper:.0f} s")
