"""The findings as sections of a report, with the main one first."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import Any

import pandas as pd

from stanceflow.labelling.findings.estimator import FEWEST_CHECKED
from stanceflow.labelling.findings.findings import AROUND
from stanceflow.labelling.findings.network import MOST_AUTHORS, MOST_EDGES, Network
from stanceflow.labelling.findings.pairs import OPPOSED, SAME, Pairing
from stanceflow.labelling.findings.shares import ALL, TARGETS_IN_FULL, Share
from stanceflow.labelling.report.plots import dots, over_time
from stanceflow.labelling.report.summary import Section, Summary
from stanceflow.labelling.report.wording import listed
from stanceflow.tables.layout import Grid

_WANTED_POINTS = 3
_TARGETS_IN_DETAIL = 4  # So many get a sentence and plots of their own.
_UNCORRECTED = "uncorrected"
_FEW_CHECKED = (
    f"A line with under {FEWEST_CHECKED} checked texts is uncorrected: its checked texts count by "
    "their labels, and the others by the model."
)


class Sections:
    def __init__(self, summary: Summary) -> None:
        self._summary, self._found = summary, summary.findings
        self._shares, self._items = summary.findings.by_part, summary.about["items"]
        self._has_targets = "target" in summary.items
        shown = set(self._found.targets[:TARGETS_IN_FULL])
        self._rows = [share for share in self._shares.rows if share.target in shown]
        self._is_corrected = self._found.sample.can_correct

    def __iter__(self) -> Iterator[Section]:
        yield self._in_all()
        yield from self._over_time()
        yield from self._by_group()
        yield from self._regressions()
        yield from self._together()
        yield from self._replies()
        yield from self._beyond()

    def _in_all(self) -> Section:
        rows = [share for share in self._rows if share.period == ALL and not share.by]
        lines = list(_lines(rows, "target"))[:_TARGETS_IN_DETAIL]
        plot = dots(_points(rows, "target" if self._has_targets else "period"))
        title = self._summary.about["title"]
        grid = self._of_shares(title, "Period", rows, list(self._notes(rows)))
        sentences, advice = [self._sentence(own) for _, own in lines], " ".join(self._advice())
        return Section("", sentences, {"Shares": plot}, [grid], [advice] * bool(advice))

    def _sentence(self, shares: list[Share]) -> str:
        first, target = shares[0], f" “{shares[0].target}”" * bool(shares[0].target)
        verbs = {"against": "are against", "favor": "are in favor", "none": "take no side"}
        parts = list[str]()
        for share in sorted(shares, key=lambda share: -share.share):
            is_exact = share.low is None or share.low == share.high
            what = "" if parts else "95% interval: "
            ends = "" if is_exact else f" ({what}{share.low:.0f} to {share.high:.0f})"
            parts.append(
                f"{share.share:.0f}%{ends} {verbs.get(share.stance, f'are {share.stance}')}"
            )
        items = self._items if first.items > 1 else self._items.removesuffix("s")
        start = f"Of {first.items:,} {items}{' on' * bool(target)}{target}"
        if first.low is None:
            return f"{start}, the model finds that {listed(parts)}. These shares are uncorrected."
        return f"{start}, {listed(parts)}."

    def _notes(self, rows: list[Share]) -> Iterator[str]:
        """What a reader of the table must know, in a paper too."""
        summary = self._summary
        if self._is_corrected:
            yield (
                f"Shares in percent, corrected by a random sample of {summary.sample_size:,} texts "
                "that people labelled. The 95% intervals are for the texts in this file."
            )
            if summary.unanswered:
                yield (
                    f"They allow for any stance of the {summary.unanswered:,} drawn {summary.unit} "
                    "that have no answer."
                )
        else:
            labelled = pd.DataFrame(map(vars, rows)).groupby("stance", sort=False).labelled.sum()
            counts = ", ".join(f"{stance} {count:,}" for stance, count in labelled.items())
            yield (
                "Shares in percent, uncorrected. They are the model's mean probabilities, so they "
                f"differ from the counts of labels ({counts}), and tend to understate differences."
            )
            if known := self._found.sample.is_known.sum():
                yield f"The {known:,} {summary.unit} that people labelled count by those labels."
        if len(self._found.targets) > TARGETS_IN_FULL:
            yield (
                f"These are the {TARGETS_IN_FULL} largest of {len(self._found.targets):,} targets. "
                "The summary's CSV has the shares of all."
            )

    def _advice(self) -> Iterator[str]:
        summary, largest = self._summary, self._found.targets[:_TARGETS_IN_DETAIL]
        if not self._is_corrected:
            if form := summary.about["form"]:
                yield (
                    f"For shares that you can cite, with 95% intervals, fill in a copy of {form} "
                    "and give it as 'checked'."
                )
        elif summary.unanswered:
            yield "Labels for the drawn texts that have no answer would narrow the intervals most."
        elif not self._found.sample.is_complete and (
            outlook := self._found.outlook(largest, _WANTED_POINTS / 100)
        ):
            worth, wanted = outlook
            yield (
                f"With the model, people's labels are worth {worth:.1f} times as many that are "
                "only counted."
            )
            if (more := wanted - summary.sample_size) > 0:
                yield (
                    f"About {more:,} more texts would give ±{_WANTED_POINTS} points: set 'sample' "
                    f"to {wanted}."
                )

    def _over_time(self) -> Iterator[Section]:
        if not (rows := [share for share in self._rows if share.period != ALL]):
            return
        period = self._found.period
        plots = {
            f"Over time{ending}": over_time(_points(own, "period"), period, self._found.around)
            for ending, own in self._in_detail(rows)
            if own[0].period != own[-1].period
        }
        grids = [self._of_shares(f"Shares by {period}", period.capitalize(), rows, [])]
        if trends := self._found.trends:
            body = [
                [target, f"Points per {period}", *(_cell(t.slope, t.low, t.high, 2) for t in own)]
                for (target,), own in _lines(trends, "target")
            ]
            note = "The slope of a straight line through each share, corrected. "
            note += _population(self._found.clusters)
            grids.append(self._grid("Trend", ["Slope", *self._found.classes], body, [note]))
        asides = [
            f"There is no trend{f' towards “{target}”' * self._has_targets}. {why}"
            for target, why in list(self._found.why_no_trend.items())[:_TARGETS_IN_DETAIL]
        ]
        yield Section("Over time", [], plots, grids, asides)

    def _by_group(self) -> Iterator[Section]:
        for by in dict.fromkeys(share.by for share in self._rows if share.by):
            rows = [share for share in self._rows if share.by == by]
            heading = f"By {by}"
            if by == AROUND and self._found.around:
                heading = f"Before and after {self._found.around:%Y-%m-%d}"
            plots = {
                heading + end: dots(_points(own, "group")) for end, own in self._in_detail(rows)
            }
            gaps = [each for each in self._shares.differences if each.by == by]
            body = [
                [
                    target,
                    f"{group} less {other}" + self._mark(own[0].low),
                    *(_cell(each.difference, each.low, each.high) for each in own),
                ]
                for (target, group, other), own in _lines(gaps, "target", "group", "other")
            ]
            note = "In points. Each 95% interval holds by itself, so one in twenty can mislead."
            notes = [note if self._is_corrected else "In points, and uncorrected."]
            header = ["Groups", *self._found.classes]
            grids = [
                self._of_shares(heading, "Dates" if by == AROUND else by, rows, []),
                self._grid(f"Differences, {heading[0].lower()}{heading[1:]}", header, body, notes),
            ]
            yield Section(heading, [], plots, [grid for grid in grids if grid.body])

    def _regressions(self) -> Iterator[Section]:
        for n, ((formula,), own) in enumerate(_lines(self._found.coefficients, "formula"), 1):
            title = "Regression of " + re.sub(r"\s*~\s*", " on ", formula).replace("`", "")
            first, scale = own[0], ", in log odds" * (own[0].kind == "logistic")
            body = [
                [c.target, c.label, _number(c.estimate), f"[{_number(c.low)}, {_number(c.high)}]"]
                for c in own
            ]
            unit = "texts" if first.target else self._summary.unit
            sizes = dict.fromkeys(f"{c.items:,} {unit} ({c.checked:,} checked)" for c in own)
            note = (
                f"{first.kind.capitalize()} regression{scale}, corrected by people's labels, on "
                f"{listed(list(sizes))}. {_population(first.clusters)}"
            )
            grid = self._grid(title, ["Term", "Estimate", "95% interval"], body, [note])
            slopes = pd.DataFrame(map(vars, own)).query("term != 'Intercept'")
            points = slopes.assign(name=slopes.label, value=slopes.estimate)
            points = points.assign(stance=points.target.fillna(""))
            plots = {f"Regression {n}": dots(points, f"Coefficient{scale}")} if len(points) else {}
            yield Section(title, [], plots, [grid])

    def _together(self) -> Iterator[Section]:
        sentences, grids = [], []
        for (one, two), own in _lines(self._found.together, "target", "other_target"):
            sentences.append(
                _same(own[0], f"texts have the same stance towards “{one}” and “{two}”")
            )
            grids.append(_of_pairs(f"Stances towards {one} and {two}", [one, two], own, "texts"))
        if grids:
            yield Section("How the stances go together", sentences, {}, grids)

    def _replies(self) -> Iterator[Section]:
        sentences, grids, plots = [], [], dict[str, Any]()
        for (target,), own in _lines(self._found.replies, "target"):
            ending = f" towards “{target}”" * self._has_targets
            sentences.append(_same(own[0], f"replies have their parent's stance{ending}"))
            grids.append(_of_pairs(f"Replies{ending}", ["Reply", "Parent"], own, "replies"))
            cells = pd.DataFrame(map(vars, own)).query("stance not in [@SAME, @OPPOSED]")
            points = cells[["stance", "excess", "excess_low", "excess_high"]].set_axis(
                ["stance", "value", "low", "high"], axis=1
            )
            points = points.astype({"low": float, "high": float})
            if len(plots) < _TARGETS_IN_DETAIL:
                names, label = "Replies to " + cells.other_stance, "Points above chance"
                plots[f"Replies{ending}"] = dots(points.assign(name=names), label)
        network, towards = self._found.network, f" towards “{self._found.targets[0]}”"
        asides: list[str] = [_of_network(network, towards * self._has_targets)] if network else []
        if grids or asides:
            yield Section("Who answers whom", sentences, plots, grids, asides)

    def _beyond(self) -> Iterator[Section]:
        body = [
            [
                target,
                f"{by}: {group}" if by else period,
                *(_cell(share.share, share.wide_low, share.wide_high) for share in own),
            ]
            for (target, by, group, period), own in _lines(
                self._rows, "target", "by", "group", "period"
            )
            if own[0].wide_low is not None
        ]
        note = (
            "Cite these 95% intervals if the file is a random sample of threads, and you speak of "
            "the whole debate. They also allow for which threads the file happens to hold."
        )
        if body:
            grid = self._grid("Beyond this file", ["Texts", *self._found.classes], body, [note])
            yield Section(grid.title, grids=[grid])

    def _in_detail(self, rows: list[Share]) -> Iterator[tuple[str, list[Share]]]:
        """Yield the largest targets' rows, with what ends the title of their plot."""
        for (target,), own in list(_lines(rows, "target"))[:_TARGETS_IN_DETAIL]:
            yield f": {target}" * (len(self._found.targets) > 1), own

    def _of_shares(self, title: str, heading: str, rows: list[Share], notes: list[str]) -> Grid:
        counts, body = [self._items.capitalize(), *["Checked"] * self._is_corrected], []
        for (target, period, group), own in _lines(rows, "target", "period", "group"):
            sizes = [f"{size:,}" for size in (own[0].items, own[0].checked)][: len(counts)]
            cells = (_cell(share.share, share.low, share.high) for share in own)
            body.append([target, (group or period) + self._mark(own[0].low), *sizes, *cells])
        how = "with 95% intervals" if self._is_corrected else _UNCORRECTED
        notes = notes or [f"Shares in percent, {how}."]
        if any(self._mark(share.low) for share in rows):
            notes = [*notes, _FEW_CHECKED]
        return self._grid(title, [heading, *counts, *self._found.classes], body, notes)

    def _mark(self, low: float | None) -> str:
        """Among corrected lines, one that is not says so."""
        return f" ({_UNCORRECTED})" * (self._is_corrected and low is None)

    def _grid(self, title: str, header: list[str], body: list[list[Any]], notes: list[str]) -> Grid:
        """Each line starts with its target, which is shown only if the rows have their own."""
        first = int(not (self._has_targets and all(line[0] for line in body)))
        header = ["Target", *header][first:]
        return Grid(title, header, [line[first:] for line in body], notes, 2 - first)


def _same(line: Pairing, what: str) -> str:
    if line.low is None:
        return (
            f"By the model, {line.share:.0f}% of {line.pairs:,} {what}, and chance would give "
            f"{line.chance:.0f}%. This is uncorrected: errors can hide or make a pattern."
        )
    return (
        f"{line.share:.0f}% ({line.low:.0f} to {line.high:.0f}) of {line.pairs:,} {what}, and "
        f"chance would give {line.chance:.0f}%."
    )


def _of_pairs(title: str, ends: list[str], lines: list[Pairing], what: str) -> Grid:
    sums = {SAME: "The same", OPPOSED: "Opposed"}
    body = [
        [
            sums.get(line.stance, f"{line.stance} / {line.other_stance}"),
            _cell(line.share, line.low, line.high),
            f"{line.chance:.1f}",
            _cell(line.excess, line.excess_low, line.excess_high),
        ]
        for line in sorted(lines, key=lambda line: line.stance in sums)
    ]
    how = f"corrected by {lines[0].checked:,} drawn pairs that people labelled, with 95% intervals"
    note = (
        f"In percent of {lines[0].pairs:,} {what}, {_UNCORRECTED if lines[0].low is None else how}."
    )
    note += " Chance pairs the same stances at random."
    return Grid(title, [" / ".join(ends), "Share", "Chance", "Above chance"], body, [note], 1)


def _of_network(network: Network, towards: str) -> str:
    found = network.homophily()
    same, adjusted, *_ = ("undefined" if n is None else f"{n:.2f}" for n in found.values())
    text = (
        f"Uncorrected: with each of the {len(network.authors):,} authors on the side of most of "
        f"their labels{towards}, edge homophily is {same}, and adjusted homophily {adjusted}. The "
        "network's GraphML file has those sides, under pseudonyms."
    )
    if len(network.authors) > MOST_AUTHORS or network.edges.shape[1] > MOST_EDGES:
        text += (
            f" It holds the {MOST_AUTHORS:,} most active authors, and up to {MOST_EDGES:,} edges."
        )
    return text


def _population(clusters: str | None) -> str:
    if clusters is None:
        return "The 95% intervals take the texts as an independent sample of a wider debate."
    return f"The 95% intervals are for a wider debate, with the texts clustered by {clusters}."


def _points(shares: Sequence[Share], name: str) -> pd.DataFrame:
    table = pd.DataFrame(map(vars, shares)).astype({"low": float, "high": float})
    return table.assign(name=table[name], value=table.share)


def _lines(records: Iterable[Any], *fields: str) -> Iterator[tuple[Any, list[Any]]]:
    """Yield the runs of records that agree in these fields, as one line has one for each stance."""
    runs = groupby(records, lambda record: tuple(getattr(record, name) for name in fields))
    return ((values, list(own)) for values, own in runs)


def _cell(value: float, low: float | None, high: float | None, decimals: int = 1) -> str:
    ends = "" if low is None else f" [{low:z.{decimals}f}, {high:z.{decimals}f}]"
    return f"{value:z.{decimals}f}{ends}"


def _number(value: float) -> str:
    """A coefficient can be of any size."""
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:#.3g}"
