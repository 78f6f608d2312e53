"""Sem16, COVID-19-Stance and ArgMin against LSD's Table 1."""

from support.project import Project


def test_table_1_equals_the_paper_wherever_the_split_is_public(mirror, tmp_path):
    project = Project(tmp_path, mirror=str(mirror))
    project.run("results/lsd/table1.csv")
    printed = [cell for cell in project.cells("lsd/table1").values() if cell["published"]]
    measured = [cell for cell in printed if cell["status"] == "measured"]
    assert [cell["value"] for cell in measured] == [cell["published"] for cell in measured]
    assert len(measured) == 11 * 17 + 5 * 9 + 5
    others = {(cell["dataset"][:5], cell["status"]) for cell in printed if cell not in measured}
    assert others == {("sem16", "split not public")}
