from dataclasses import astuple, fields

from stanceflow.files import write_json
from stanceflow.job import job
from stanceflow.reporting.declaration import PlannedTable
from stanceflow.reporting.formats import write_csv
from stanceflow.reporting.significance import LEVEL, Comparison, comparisons

with job() as rule:
    found = list(comparisons(PlannedTable(**rule.params.settings)))
    write_csv(rule.output.tests, [[each.name for each in fields(Comparison)], *map(astuple, found)])
    write_json(rule.output.marks, [(each.row, each.dataset) for each in found if each.p < LEVEL])
