from stanceflow.job import job
from stanceflow.reporting.compared import Compared
from stanceflow.reporting.comparison import ClassScore, Comparison, Confusion, Score, Test
from stanceflow.reporting.comparison_tables import comparison_grids
from stanceflow.reporting.formats import write_pages, write_records

with job() as rule:
    found = Comparison(Compared(**rule.params.settings))
    write_records(rule.output.scores, Score, found.scores)
    write_records(rule.output.tests, Test, found.tests)
    write_records(rule.output.classes, ClassScore, found.classes)
    write_records(rule.output.confusions, Confusion, found.confusions)
    write_pages(comparison_grids(found), rule.output)
