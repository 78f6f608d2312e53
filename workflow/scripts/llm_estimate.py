from pathlib import Path

from stanceflow.job import job, log, progress
from stanceflow.llm.ledger import Ledger
from stanceflow.llm.settings import Cap
from stanceflow.reporting.estimate import estimate_grid
from stanceflow.reporting.formats import markdown, write_grid
from stanceflow.runs.estimating import estimate
from stanceflow.runs.recipe import Recipe
from stanceflow.tasks.reading import read_task

with job() as rule:
    settings, rows = rule.params.settings, []
    for row in progress(settings["jobs"], "Estimating", len(settings["jobs"]), "row"):
        task = read_task(row["kind"], row["inputs"]["corpus"], row["inputs"]["task"])
        rows.append(row | estimate(Recipe(**row["recipe"]), task, row["seed"]))
    cap = Cap(**settings["cap"])
    grid = estimate_grid(rows, cap, Ledger(Path(settings["shared"]), cap).spent())
    write_grid(grid, rule.output.csv, rule.output.markdown, rule.output.latex)
    log.info("\n%s", markdown(grid))
