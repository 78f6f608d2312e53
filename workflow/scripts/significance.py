from stanceflow.files import write_json
from stanceflow.job import job
from stanceflow.reporting.declaration import PlannedTable
from stanceflow.reporting.formats import write_records
from stanceflow.reporting.significance import LEVEL, Comparison, comparisons

with job() as rule:
    found = list(comparisons(PlannedTable(**rule.params.settings)))
    write_records(rule.output.tests, Comparison, found)
    write_json(rule.output.marks, [(each.row, each.dataset) for each in found if each.p < LEVEL])
