from stanceflow.job import job
from stanceflow.reporting.cells import gather
from stanceflow.reporting.declaration import PlannedTable
from stanceflow.reporting.formats import write_cells, write_grid
from stanceflow.reporting.layout import lay_out

with job() as rule:
    table = PlannedTable(**rule.params.settings)
    rows, cells = gather(table)
    write_cells(rule.output.cells, cells)
    write_grid(
        lay_out(table, rows, cells), rule.output.csv, rule.output.markdown, rule.output.latex
    )
