"""Read a user's own sheet of comments that are to be labelled.

A sheet may have millions of rows. So its cells and texts wait on disk, in parts, and only its ids
and a few numbers for each row are in memory.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from stanceflow.errors import UserError, setting
from stanceflow.job import progress
from stanceflow.sheets.cell_types import typed_parts
from stanceflow.sheets.columns import HEADINGS
from stanceflow.sheets.dates import DateColumn
from stanceflow.sheets.links import digests, link_rows
from stanceflow.sheets.relations import RELATIONS
from stanceflow.sheets.spool import Spool
from stanceflow.sheets.table import Source, Table, as_text
from stanceflow.sheets.targets import holds_labels, refuse_other_targets, target_of_cell
from stanceflow.sheets.text_columns import Named, TextColumns
from stanceflow.sheets.text_rows import author_names, is_removed, read_parts
from stanceflow.sheets.trees import ROOT, climb

_COLUMNS = ["text", "title", "id", "parent_id", "thread", "author", "date"]


@dataclass(frozen=True)
class Comments:
    # For each row of the sheet: its `number` there, its `parent`, `root` and `thread` as positions,
    # its `depth`, `target` and `date`, its text's `length`, whether it is `asked` for, and a code
    # for its `author`, which is missing if that is unknown or deleted.
    rows: pd.DataFrame
    # What was read from which `file`: counts of `rows`, `labelled` and `threads`, the `columns`
    # and their headings, whether the sheet `has_targets`, and the same in sentences under `notes`.
    report: dict[str, Any]
    post_as_target: bool
    _table: Table
    _parts: Spool[pd.DataFrame]

    def given(self) -> Iterator[pd.DataFrame]:
        """Yield every cell as it was written, under the sheet's own header, some rows at a time."""
        for part in self._table.parts():
            yield self._headed(pd.DataFrame({n: as_text(cells) for n, cells in part.items()}))

    def typed(self) -> Iterator[pd.DataFrame]:
        """Like `given`, with numbers, dates and booleans as such. All parts have the same types."""
        return map(self._headed, typed_parts(self._table))

    def _headed(self, part: pd.DataFrame) -> pd.DataFrame:
        return part.set_axis(self._table.header, axis=1).reset_index(drop=True)

    def each_text(self) -> Iterator[str]:
        return (text for part in self._parts for text in _texts(part).tolist())

    @cached_property
    def texts(self) -> pd.DataFrame:
        """All rows in memory, as `excerpts` gives them."""
        return next(self.excerpts([np.arange(len(self.rows))]))

    def excerpts(self, groups: Sequence[np.ndarray]) -> Iterator[pd.DataFrame]:
        """Yield the rows at each group of rising positions, which must include their posts.

        They are as a corpus has them, with `date` and `asked`, and their position as the index.
        """
        pieces, pieces_of, first = Spool[list[str]](), [list[int]() for _ in groups], 0
        for part in progress(self._parts, "Sorting the texts", None, "part"):
            texts = _texts(part).to_numpy(object)
            for group, own in zip(groups, pieces_of, strict=True):
                start, end = group.searchsorted([first, first + len(part)])
                if start < end:
                    own.append(pieces.append(texts[group[start:end] - first].tolist()))
            first += len(part)
        for group, own in zip(groups, pieces_of, strict=True):
            yield self._excerpt(group, [text for piece in own for text in pieces[piece]])

    def _excerpt(self, positions: np.ndarray, texts: list[str]) -> pd.DataFrame:
        rows, numbers = self.rows.iloc[positions], self.rows.number.to_numpy()
        text = pd.Series(texts, rows.index, dtype="str")
        return pd.DataFrame(
            {
                "id": "row " + rows.number.astype("str"),
                "parent": rows.index.get_indexer(rows.parent),  # What it lacks is ROOT.
                "thread": "row " + pd.Series(numbers[rows.thread], rows.index).astype("str"),
                "depth": rows.depth,
                "target": text[rows.root].array
                if self.post_as_target
                else rows.target.astype("str"),
                "text": text,
                "author": rows.author.fillna(-1).astype("int32"),
                **dict.fromkeys(RELATIONS),
                "date": rows.date.astype("str"),
                "asked": rows.asked,
            }
        )


class NoTexts(UserError):
    """No row of a sheet has a text."""


def read_comments(
    source: Source,
    target: str | None,
    columns: Named | None = None,
    post_as_target: bool = False,
    encoding: str | None = None,
    default_target: str | None = None,
) -> Comments:
    """Read a file or DataFrame of texts. `asked` marks the rows that can be labelled.

    A row's target is its cell in a `target` column, else its post's, else `target` or a model's
    `default_target`. A column may overrule `target` only if `columns` names it. With
    `post_as_target` the target is the text of the row's post. `columns` names headings, or rules
    them out.
    """
    columns, given, target = columns or {}, target, target or default_target
    wanted = {name: HEADINGS.get(name, []) for name in _COLUMNS}
    if not post_as_target:
        wanted["target"] = [] if target else HEADINGS["target"]
    sheet, parts = read_parts(source, wanted, columns, encoding, streamed=True)
    where, notes, found = sheet.table.where, [], parts[0]
    if found.empty:
        raise NoTexts(f"{where} has a header and no rows. Add the comments.")
    targets = Counter(cell for part in parts if "target" in part for cell in part.target.tolist())
    if targets and "target" not in columns:
        heading = sheet.headings["target"]
        if holds_labels(targets):
            notes.append(f"The column '{heading}' holds labels or numbers, and no targets.")
            del sheet.places["target"]
            targets.clear()
        if given:
            refuse_other_targets(given, targets, heading, where)
    has_targets = bool(targets) and not post_as_target
    if not (target or has_targets or post_as_target):
        raise UserError(
            f"Give the `target` that the stances are towards, as in {setting('target', 'trams')}, "
            f"or add that column to {where}."
        )
    spellings = target_of_cell(targets, {given: given} if given else {})
    names = pd.Index(list(dict.fromkeys(["", *spellings.values(), target or ""])), dtype="str")
    codes = dict(zip(spellings, names.get_indexer(list(spellings.values())), strict=True))
    rows = pd.concat(_outline(part, codes) for part in progress(parts, "Linking", None, "part"))

    links = link_rows(rows, where)
    roots, hops = climb(links.parents)
    for row in rows.index[roots[links.parents[roots] != ROOT][:1]]:
        raise UserError(f"{where}: 'row {row}' is in a cycle of replies. Correct its parent.")
    own, lengths = rows.target.to_numpy() * has_targets, rows.length.to_numpy()
    own = np.where(own == 0, own[roots], own)
    own = np.where(own == 0, names.get_loc(target or ""), own)
    is_cut_off = links.is_cut_off | sheet.export.no_posts
    unlabelled = {
        "with no text": rows.is_blank.to_numpy(),
        "with a deleted or removed text": lengths == 0,
        "with a post, which is the target": post_as_target & (hops == 0) & ~is_cut_off,
        "whose post is not there": post_as_target & (is_cut_off | (lengths[roots] == 0)),
        "with no target": (own == 0) & (not post_as_target),
    }
    reasons = np.select(list(unlabelled.values()), list(range(len(unlabelled))), -1)
    if not lengths.any():
        raise NoTexts(f"{where} has only empty or deleted texts, so there is nothing to label.")
    if not (asked := reasons < 0).any():
        what = "reply whose post is there too" if post_as_target else "text with a target"
        raise UserError(f"{where} has no {what}, so there is nothing to label.")
    copies = _copies(rows, rows.text.to_numpy()[roots] if post_as_target else own, asked)
    # A lone text is a comment. Taken for a post, it would far too often be found to have no stance.
    is_lone = np.bincount(roots)[roots] == 1
    linked = {
        "number": rows.index.to_numpy(),
        "parent": links.parents,
        "root": roots,
        "thread": links.threads,
        "depth": hops + 1 + (is_cut_off | is_lone),
        "target": pd.Categorical.from_codes(own, names),
        "date": _dates(parts, where) if "date" in found else None,
        "length": lengths,
        "author": _authors(rows),
        "asked": asked,
    }
    rows = pd.DataFrame(linked, copy=False)
    report: dict[str, Any] = {
        "file": Path(where).name,
        "rows": len(rows),
        "labelled": int(asked.sum()),
        "threads": len(pd.unique(links.threads[asked])),
        "columns": sheet.headings,
        "has_targets": has_targets,
    }
    left = pd.Series(pd.Categorical.from_codes(reasons, list(unlabelled))).value_counts()
    undated = int(rows.date.isna()[asked].sum()) if "date" in found else 0
    report["notes"] = [*_notes(sheet, report, left, undated, copies), *notes, *links.notes]
    return Comments(rows, report, post_as_target, sheet.table, parts)


def _authors(rows: pd.DataFrame) -> pd.arrays.IntegerArray:
    names = rows.author.to_numpy() if "author" in rows else np.zeros(len(rows), "int8")
    return pd.arrays.IntegerArray(pd.factorize(names)[0].astype("int32"), names == 0)


def _texts(part: pd.DataFrame) -> pd.Series:
    return part.text.mask(is_removed(part.text), "")


def _outline(part: pd.DataFrame, target_codes: dict[str, int]) -> pd.DataFrame:
    """Keep only what linking needs. Numbers stand for texts, targets and authors, 0 for none."""
    if "author" in part:
        names = author_names(part.author)
        part["author"] = digests(names.fillna("")) * names.notna().to_numpy()
    return part.filter(["id", "parent_id", "thread", "author"]).assign(
        target=part.target.map(target_codes).astype(int) if target_codes else 0,
        text=digests(part.text),
        is_blank=part.text == "",
        length=_texts(part).str.len(),
    )


def _dates(parts: Iterable[pd.DataFrame], where: str) -> pd.Categorical:
    def cells() -> Iterator[pd.Series]:  # Without their times, few are distinct.
        return (p.date.str.replace(r"^(\d{4}-\d\d-\d\d)[T ].*", r"\1", regex=True) for p in parts)

    column, days = DateColumn((c for own in cells() for c in own.unique().tolist()), where), []
    try:
        for own in progress(cells(), "Reading the dates", None, "part"):
            distinct = pd.array(column.read(own.drop_duplicates().to_dict()), dtype="str")
            days.append(pd.Categorical(distinct)[own.factorize()[0]])
    except UserError as error:
        fix = setting("columns", {"date": None})
        raise UserError(f"{error} To ignore the dates, add {fix}.") from None
    return pd.api.types.union_categoricals(days)


def _copies(rows: pd.DataFrame, targets: np.ndarray, asked: np.ndarray) -> int:
    """Count the rows to label that have the id, the text and the target of an earlier one."""
    if "id" not in rows:
        return 0
    named = rows[["id", "text"]].assign(target=targets)[asked & (rows.id != "")]
    return int(named[named.id.duplicated(keep=False)].duplicated().sum())


def _notes(
    sheet: TextColumns, counts: dict[str, Any], left: pd.Series, undated: int, copies: int
) -> Iterator[str]:
    yield from sheet.notes()
    yield "Rows: {rows:,}. Labelled: {labelled:,}. Threads: {threads:,}.".format_map(counts)
    if reasons := [f"{count:,} {why}" for why, count in left.items() if count]:
        yield f"Rows that are kept with no label: {', '.join(reasons)}."
    if undated:
        yield f"Labelled rows with no date, which count only under All: {undated:,}."
    if copies:
        yield f"Rows that repeat another's id and text, and count again: {copies:,}."
